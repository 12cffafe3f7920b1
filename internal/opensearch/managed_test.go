package opensearch

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/opensearch/rest"
)

// The rule is one of the whole cluster, which other tests share, so a proxy applies it in the cluster's words.
func TestCopiesAreBalancedOverZones(t *testing.T) {
	for _, zones := range []int{2, 3} {
		d := through(t, fresh(t), func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
			match := replicasAsked.FindStringSubmatch(bodyOf(r))
			if match != nil && (int(match[1][0]-'0')+1)%zones != 0 {
				refuse(w, http.StatusBadRequest, "illegal_argument_exception", fmt.Sprintf(
					"Validation Failed: 1: expected max cap on auto expand to be a multiple of "+
						"total awareness attributes [%d];", zones))
				return
			}
			cluster.ServeHTTP(w, r)
		})
		l := leased(t, d)
		must(t, l.Commit(t.Context(), version("a", "oak", 1)))
		expect(t, d, "[tree oak] 1")
		d.Replicas = 0
		_, err := l.Draft(t.Context(), "")
		if err == nil || !strings.Contains(fault.Explain(err), fmt.Sprint("replicas=", zones-1)) {
			t.Errorf("no replicas in %d zones: %v", zones, err)
		}
	}
}

var replicasAsked = regexp.MustCompile(`_replicas":(?:"0-)?(\d)`)

func TestOnlyPrimariesAreReadUnderSegmentReplication(t *testing.T) {
	var reads atomic.Int32
	d := through(t, fresh(t), func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
		if strings.Contains(bodyOf(r), "replication.type") {
			refuse(w, http.StatusBadRequest, "illegal_argument_exception", "Validation Failed: 1: index setting "+
				"[index.replication.type] is not allowed to be set as [cluster.index.restrict.replication.type=true];")
			return
		}
		isRead := slices.Contains([]string{"point_in_time", "_count", "_delete_by_query"}, path.Base(r.URL.Path))
		if isRead && r.Method == http.MethodPost {
			reads.Add(1)
			if r.URL.Query().Get("preference") != "_primary" {
				t.Errorf("%s may read a replica", r.URL)
			}
		}
		cluster.ServeHTTP(w, r)
	})
	l := leased(t, d)
	must(t, l.Commit(t.Context(), version("a", "oak", 1)))
	must(t, l.Commit(t.Context(), version("a", "elm", 1)))
	must(t, l.Purge(t.Context()))
	expect(t, d, "[tree elm] 1")
	h, err := d.head(t.Context())
	if err != nil || len(h.Dead) > 0 || reads.Load() == 0 {
		t.Errorf("%+v, %v after %d reads", h, err, reads.Load())
	}
}

func TestTheEncoderNamesItsBits(t *testing.T) {
	d := through(t, fresh(t), func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
		body := bodyOf(r)
		if strings.Contains(body, `"sq"`) && !strings.Contains(body, `"bits":7`) {
			refuse(w, http.StatusBadRequest, "mapper_parsing_exception", "bits is required")
			return
		}
		cluster.ServeHTTP(w, r)
	})
	must(t, leased(t, d).Commit(t.Context(), version("a", "oak", 1)))
}

func TestAnAccountThatMayOnlyRead(t *testing.T) {
	d := fresh(t)
	l, err := d.Lease(t.Context(), nil)
	must(t, err)
	must(t, l.Commit(t.Context(), version("a", "oak", 1)))
	l.Release()
	reader := through(t, d, func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
		isRead := r.Method == http.MethodGet || strings.Contains(r.URL.Path, "/_search")
		if !isRead || strings.HasPrefix(r.URL.Path, "/_cluster") {
			refuse(w, http.StatusForbidden, "security_exception", "no permissions for [indices:data/write/index]")
			return
		}
		cluster.ServeHTTP(w, r)
	})
	// Export and doctor do without a lease that is refused with this code.
	if _, err := reader.Lease(t.Context(), nil); !fault.Is(err, fault.DatabaseReadOnly) {
		t.Errorf("the lease: %v", err)
	}
	if notes, err := reader.Check(t.Context()); err != nil || len(notes) != 1 {
		t.Errorf("the check: %v, %v", notes, err)
	}
	expect(t, reader, "[tree oak] 1")
}

func TestRequestsAreSignedForAWS(t *testing.T) {
	t.Setenv("AWS_ACCESS_KEY_ID", "EXAMPLEKEY")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "not-a-real-secret")
	t.Setenv("AWS_SESSION_TOKEN", "")
	for _, region := range []string{"", "eu-west-1"} {
		t.Setenv("OPENSEARCH_AWS_REGION", region)
		d := through(t, fresh(t), func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
			signature := r.Header.Get("Authorization")
			sum := fmt.Sprintf("%x", sha256.Sum256([]byte(bodyOf(r))))
			isSigned := strings.Contains(signature, "/eu-west-1/es/aws4_request") &&
				r.Header.Get("X-Amz-Content-Sha256") == sum
			if region == "" && signature != "" || region != "" && !isSigned {
				t.Errorf("with the region %q, %s has %v", region, r.URL, r.Header)
			}
			cluster.ServeHTTP(w, r)
		})
		must(t, leased(t, d).Commit(t.Context(), version("a", "oak", 1)))
		expect(t, d, "[tree oak] 1")
	}
}

// These addresses are only parsed.
func TestAddressesAtAWS(t *testing.T) {
	for host, port := range map[string]string{
		"search-x.eu-west-1.es.amazonaws.com": "", "search-x.aos.eu-west-1.on.aws": "", "es.example.com": ":9200",
	} {
		a, err := rest.Parse("opensearch://" + host + "/n")
		if err != nil || a.Nodes[0] != "https://"+host+port {
			t.Errorf("%s: %v, %v", host, a.Nodes, err)
		}
	}
	if _, err := rest.Parse("opensearch://x.eu-west-1.aoss.amazonaws.com/n"); err == nil {
		t.Error("a serverless collection is accepted")
	}
}
