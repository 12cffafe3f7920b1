package opensearch

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/opensearch/rest"
)

// head is the one record that says what an index holds. Any other record counts if its key is at most LastKey and
// not in Dead, and its commit is not in Void.
type head struct {
	revision
	backend.State
	Format int `json:"format"`
	// Generation goes up whenever the set of records that count changes, which tells readers to take a new snapshot.
	Generation uint64 `json:"generation"`
	// Writer is the token of the lease that may commit. A former holder that wakes up is refused.
	Writer string `json:"writer"`

	LastKey uint64 `json:"last_key"`
	// Reserved is the last key of a commit that is under way, or that never ended.
	Reserved uint64 `json:"reserved"`
	// Void names the commits that never ended, each by its first key. They are listed for ever, because a writer that
	// was only suspended may yet send their records.
	Void []uint64 `json:"void,omitempty"`
	// Dead has the keys of replaced records, until these have been deleted.
	Dead   []uint64 `json:"dead,omitempty"`
	LastID uint64   `json:"last_id"`

	Wasm map[string]module `json:"wasm,omitempty"`
	// Fields are the vector fields in the index's mapping.
	Fields []string `json:"fields,omitempty"`
	// Analysis is the analysisVersion of the last commit.
	Analysis int `json:"analysis,omitempty"`
	// Reanalyse says that some documents were analysed by an earlier version, or under another language setting.
	Reanalyse bool   `json:"reanalyse,omitempty"`
	Totals    totals `json:"totals"`

	Shards   int `json:"shards"`
	Replicas int `json:"replicas"`
	// BySegment says that the cluster chose the kind of replication, so only primary shards are sure to be current.
	BySegment bool `json:"by_segment,omitempty"`
	// Of is the index that this one was drafted to replace, and Purpose is that of the draft.
	Of      string `json:"of,omitempty"`
	Purpose string `json:"purpose,omitempty"`
	// Successor is a finished draft that is being published. Moving an alias cannot be made
	// conditional, so whoever finds this moves it too, and never writes here again.
	Successor string `json:"successor,omitempty"`
}

// isOutdated reports whether some documents may have other terms or facts than they would be given now.
func (h *head) isOutdated() bool { return h.Reanalyse || h.Analysis < analysisVersion }

// module says where a Wasm module is stored.
type module struct {
	Key    uint64 `json:"key"`
	Blocks int    `json:"blocks"`
}

// totals are what scores need to know of all chunks. OpenSearch's own statistics would not do, since they are of one
// shard and count what was deleted.
type totals struct {
	// Length is the sum of the chunks' weighted lengths, and Languages counts the chunks of each language.
	Length    int            `json:"length"`
	Languages map[string]int `json:"languages,omitempty"`
	// Vectors and Sums have the number and the sum of the vectors in each space.
	Vectors map[string]int       `json:"vectors,omitempty"`
	Sums    map[string][]float64 `json:"sums,omitempty"`
}

// add adds the chunks of a context to the totals if sign is 1, and takes them out if sign is -1.
func (t *totals) add(s *contextSums, sign int) {
	if t.Languages == nil {
		t.Languages = map[string]int{}
	}
	if t.Vectors == nil {
		t.Vectors = map[string]int{}
		t.Sums = map[string][]float64{}
	}

	t.Length += sign * s.Length
	t.Languages[s.Language] += sign * s.Chunks
	if t.Languages[s.Language] <= 0 {
		delete(t.Languages, s.Language)
	}
	for space, e := range s.Spaces {
		sum := e.sum()
		if len(t.Sums[space]) != len(sum) {
			t.Sums[space] = make([]float64, len(sum))
		}
		for i, x := range sum {
			t.Sums[space][i] += float64(sign) * float64(x)
		}
		t.Vectors[space] += sign * e.Count
		if t.Vectors[space] <= 0 {
			delete(t.Vectors, space)
			delete(t.Sums, space)
		}
	}
}

// revision is the version of a record that is changed by compare-and-swap.
type revision struct {
	index string
	// condition is empty for a record that does not exist yet.
	condition string
}

// versioned is a record as the cluster returns it by id. Its Nonce is random, so that a writer can recognise its own
// write even if another has stored the same value.
type versioned struct {
	Index       string `json:"_index"`
	SeqNo       int64  `json:"_seq_no"`
	PrimaryTerm int64  `json:"_primary_term"`
	Source      struct {
		Data struct{ Nonce, Value string }
	} `json:"_source"`
}

func (s versioned) revision() revision {
	return revision{s.Index, fmt.Sprintf("if_seq_no=%d&if_primary_term=%d", s.SeqNo, s.PrimaryTerm)}
}

var errConflict = errors.New("another process wrote first")

func (d *db) get(ctx context.Context, index, id string) (s versioned, err error) {
	err = d.Do(ctx, http.MethodGet, "/"+index+"/_doc/"+id, nil, &s)
	return s, err
}

// compareAndSwap writes a record if it is still at the revision, and then updates the revision. Otherwise it returns
// errConflict.
func (d *db) compareAndSwap(ctx context.Context, at *revision, id string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	nonce := rand.Text()
	body := object{"data": object{"nonce": nonce, "value": string(data)}}
	path := "/" + at.index + "/_doc/" + id + "?" + cmp.Or(at.condition, "op_type=create")
	var s versioned
	err = d.Do(ctx, http.MethodPut, path, body, &s)
	if rest.Status(err) == http.StatusConflict {
		// The winner may be this very write, if its answer was lost and it was sent again.
		s, err = d.get(ctx, at.index, id)
		if isNotFound(err) || err == nil && s.Source.Data.Nonce != nonce {
			return errConflict
		}
	}
	if err == nil {
		*at = s.revision()
	}
	return err
}

const headID = "head"

// prefix starts the name of each of the database's indexes.
func (d *db) prefix() string { return d.Name + ".anole-" }

// head reads the head record. The caller may change the result.
func (d *db) head(ctx context.Context) (*head, error) {
	s, err := d.get(ctx, d.target, headID)
	if isNotFound(err) || err == nil && !strings.HasPrefix(s.Index, d.prefix()) {
		return nil, backend.ErrNoDatabase
	}
	if err != nil {
		return nil, err
	}

	const upgrade = "Upgrade anole. The database was left untouched."
	h := &head{revision: s.revision()}
	err = json.Unmarshal([]byte(s.Source.Data.Value), h)
	// The format comes before the error, because a newer head may well have another shape.
	if h.Format > formatVersion {
		newer := fault.New(fault.DatabaseVersion, "%s has format %d, and this anole reads format %d",
			d.Address, h.Format, formatVersion)
		return nil, fault.Fix(newer, upgrade)
	}
	if err != nil {
		return nil, d.headless(s.Index)
	}
	if h.Analysis > analysisVersion {
		newer := fault.New(fault.DatabaseVersion, "%s was indexed by a newer anole", d.Address)
		return nil, fault.Fix(newer, upgrade)
	}
	h.Version = fmt.Sprintf("%s.%d", h.index, h.Generation)
	return h, nil
}

func (d *db) headless(index string) error {
	return fault.Fix(fault.New(fault.DatabaseDamaged, "the head record of %s is lost or damaged", d.Address),
		"Restore a snapshot. Or delete the index "+index+", and then ingest or import again.")
}
