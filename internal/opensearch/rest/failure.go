package rest

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/anole/anole/internal/fault"
)

// Refusal is an answer other than success.
type Refusal struct {
	Status       int
	Type, Reason string
}

func (r *Refusal) Error() string { return fmt.Sprintf("%d %s: %.500s", r.Status, r.Type, r.Reason) }

// Status returns the HTTP status behind an error, or 0.
func Status(err error) int {
	if r, ok := errors.AsType[*Refusal](err); ok {
		return r.Status
	}
	return 0
}

func refusal(status int, detail json.RawMessage) *Refusal {
	var e struct {
		Type, Reason string
		Causes       []struct{ Type, Reason string } `json:"root_cause"`
		CausedBy     struct{ Reason string }         `json:"caused_by"`
	}
	if json.Unmarshal(detail, &e) != nil || e.Type == "" {
		// The body is left out, because a proxy's error page could repeat the request's credentials.
		return &Refusal{Status: status, Type: http.StatusText(status)}
	}
	if len(e.Causes) > 0 {
		e.Type = e.Causes[0].Type
		e.Reason = e.Causes[0].Reason
	}
	return &Refusal{status, e.Type, e.Reason + " " + e.CausedBy.Reason}
}

// blocked is the type of a refusal by a cluster or an index that has been closed to writes.
const blocked = "cluster_block_exception"

// patienceWith returns how long a request that fails with an error is worth repeating.
func (c *Client) patienceWith(err error) time.Duration {
	_, explained := errors.AsType[*fault.Error](err)
	r, answered := errors.AsType[*Refusal](err)
	switch {
	case explained, untrusted(err):
		return 0
	case !answered:
		return c.DownPatience
	case r.Type == blocked && r.Status != http.StatusServiceUnavailable:
		return 0
	case r.Status == http.StatusTooManyRequests:
		return overloadPatience
	case r.Status >= http.StatusInternalServerError:
		return failoverPatience
	}
	return 0
}

// explain gives an error its code and its remedy.
func (c *Client) explain(err error) error {
	if _, explained := errors.AsType[*fault.Error](err); explained {
		return err
	}
	fail := func(code, remedy string) error { return fault.Fix(fault.New(code, "%s: %w", c.Address, err), remedy) }
	r, answered := errors.AsType[*Refusal](err)
	switch {
	case untrusted(err):
		return fail(fault.DatabaseUnavailable,
			"Set "+caVariable+" to the PEM file of the authority that signed the cluster's certificate.")
	case !answered:
		err = fmt.Errorf("the cluster does not answer: %w", err)
		return fail(fault.DatabaseUnavailable, "Check the address, and that OpenSearch is running. "+
			"opensearch:// uses TLS, and opensearch+http:// does not.")
	case r.Type == blocked && r.Status == http.StatusTooManyRequests:
		return fail(fault.DiskFull, "Free disk space in the cluster, and run the command again; nothing was lost.")
	case r.Type == blocked && r.Status == http.StatusForbidden:
		return fail(fault.DatabaseReadOnly, "Lift the block on the cluster or the index.")
	case r.Status == http.StatusUnauthorized, r.Status == http.StatusForbidden:
		account := userVariable + " and " + passwordVariable
		if c.awsRegion != "" || os.Getenv(regionVariable) != "" {
			account += ", or else " + accessKeyVariable + " and " + secretKeyVariable + ","
		}
		return fail(fault.DatabaseUnavailable, "Set "+account+" to a user with the rights that docs/scaling.md lists.")
	case r.Status == http.StatusRequestEntityTooLarge:
		return fail(fault.DatabaseUnavailable, "Let the cluster, and any proxy before it, take requests of 10 MiB.")
	case r.Status == http.StatusTooManyRequests:
		return fail(fault.DatabaseUnavailable,
			"The cluster is overloaded. Run the command again later; finished work is kept.")
	}
	return fail(fault.DatabaseUnavailable,
		"Check the cluster's health and log, and that it is OpenSearch 3 with the k-NN plugin.")
}

func untrusted(err error) bool {
	_, ok := errors.AsType[*tls.CertificateVerificationError](err)
	return ok
}
