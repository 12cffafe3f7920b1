package opensearch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/opensearch/rest"
)

// autoReplicas asks for as many replicas as there are nodes for.
const autoReplicas = -1

// layout says how an index is spread over a cluster.
type layout struct {
	shards int
	// replicas may be autoReplicas, which gives up to maxCopies of each shard in all.
	replicas  int
	maxCopies int
	// bySegment leaves the kind of replication to the cluster. Replicas may then lag behind a refresh.
	bySegment bool
}

func (l layout) settings() object {
	settings := object{"number_of_shards": l.shards}
	if l.replicas < 0 {
		settings["auto_expand_replicas"] = fmt.Sprintf("0-%d", l.maxCopies-1)
	} else {
		settings["number_of_replicas"] = l.replicas
	}
	if !l.bySegment {
		settings["replication.type"] = "DOCUMENT"
	}
	return settings
}

// zonesDemanded finds the number of zones in the refusal of a cluster that balances copies over them.
var zonesDemanded = regexp.MustCompile(`multiple of total awareness attributes \[(\d+)\]`)

// createIndex makes an index unless it exists, and returns the layout that the cluster took. The cluster's rules are
// learnt from its refusals, because an account may not be allowed to read its settings.
func (d *db) createIndex(ctx context.Context, index string, wanted layout, define func(layout) object) (layout, error) {
	for {
		err := d.Do(ctx, http.MethodPut, "/"+index, define(wanted), nil)
		refusal, isRefused := errors.AsType[*rest.Refusal](err)
		if !isRefused {
			return wanted, err
		}
		if refusal.Type == "resource_already_exists_exception" {
			return wanted, nil
		}
		zones := 1
		match := zonesDemanded.FindStringSubmatch(refusal.Reason)
		if match != nil {
			zones, _ = strconv.Atoi(match[1]) // The pattern admits only digits.
		}
		switch {
		case zones > 1 && wanted.replicas >= 0:
			remedy := fmt.Sprintf("Give replicas=%d in the address.", zones-1)
			return wanted, fault.Invalid(remedy,
				"%s wants as many copies in each of its %d zones, which replicas=%d cannot give",
				d.Address, zones, wanted.replicas)
		case zones > 1 && wanted.maxCopies%zones != 0:
			wanted.maxCopies += zones - wanted.maxCopies%zones
		case !wanted.bySegment && strings.Contains(refusal.Reason, "index.replication.type"):
			wanted.bySegment = true
		default:
			return wanted, err
		}
	}
}

// preference returns the parameter that keeps a read off replicas that may lag, or "".
func (h *head) preference() string {
	if h.BySegment {
		return "&preference=_primary"
	}
	return ""
}
