package opensearch

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/opensearch/rest"
)

// maxDead is the number of dead keys at which their records are deleted. Until then every search must carry the list.
const maxDead = 2000

// A writer changes an index for as long as the index's head names its token.
type writer struct {
	*db
	token string
}

// takeOver shuts out the previous writer, and voids any commit that it left unfinished.
func (w writer) takeOver(ctx context.Context) (*head, error) {
	for {
		h, err := w.head(ctx)
		if err != nil {
			return nil, err
		}
		// The previous writer died while it published a draft. Move the alias on its behalf, unless the draft is gone.
		if h.Successor != "" {
			err := w.moveAlias(ctx, h.Successor, h.index)
			if err == nil {
				continue
			}
			if !isNotFound(err) {
				return nil, err
			}
		}

		h.Writer = w.token
		h.Successor = ""
		voided := h.voidUnfinished()
		err = w.compareAndSwap(ctx, &h.revision, headID, h)
		if errors.Is(err, errConflict) {
			continue
		}
		if err == nil && voided {
			w.erase(ctx, h, anyOf("commit", h.Void...)) // Whatever this fails to delete stays hidden.
		}
		return h, err
	}
}

// voidUnfinished marks a commit that never ended as void, and reports whether there was one.
func (h *head) voidUnfinished() bool {
	if h.Reserved <= h.LastKey {
		return false
	}
	h.Void = append(h.Void, h.LastKey+1)
	h.LastKey = h.Reserved
	h.Generation++
	return true
}

// ownHead returns the head, or an error if another writer has taken over.
func (w writer) ownHead(ctx context.Context) (*head, error) {
	h, err := w.head(ctx)
	if err == nil && h.Writer != w.token {
		return nil, w.overtaken()
	}
	return h, err
}

func (w writer) overtaken() error {
	err := fault.New(fault.DatabaseBusy, "another process took over %s while this one was not responding", w.Address)
	return fault.Fix(err, "Run the command again; finished work is kept.")
}

// save stores the head. It fails if another writer has changed it since it was read.
func (w writer) save(ctx context.Context, h *head) error {
	err := w.compareAndSwap(ctx, &h.revision, headID, h)
	if errors.Is(err, errConflict) {
		return w.overtaken()
	}
	return err
}

// Commit makes three writes: it reserves keys in the head, sends the records, and then saves the head that makes them
// visible.
func (w writer) Commit(ctx context.Context, change backend.Change) error {
	h, err := w.ownHead(ctx)
	if err != nil {
		return err
	}
	var planned *plan
	err = w.View(ctx, func(r backend.Reader) (err error) {
		planned, err = r.(*view).plan(change)
		return err
	})
	if err != nil {
		return err
	}

	// The keys are reserved before they are used, so that no record can be mistaken for a later writer's.
	h.voidUnfinished()
	h.Reserved = h.LastKey + uint64(len(change.Wasm)+len(change.Puts))
	for _, p := range change.Puts {
		h.Reserved += uint64(len(p.Documents))
	}
	if err := w.addFields(ctx, h, change); err != nil {
		return err
	}
	if err := w.save(ctx, h); err != nil {
		return err
	}

	out := &recordWriter{Bulk: rest.Bulk{Client: w.Client, Index: h.index}, ctx: ctx, head: h, commit: h.LastKey + 1}
	if err := out.apply(change, planned); err != nil {
		return err
	}
	if err := cmp.Or(out.err, out.Flush(ctx)); err != nil {
		return err
	}

	h.Generation++
	if err := w.save(ctx, h); err != nil {
		return err
	}
	if len(h.Dead) < maxDead {
		return nil
	}
	return w.deleteDead(ctx, h)
}

// addFields adds to the index's mapping the vector fields that a change needs and that it lacks.
func (w writer) addFields(ctx context.Context, h *head, change backend.Change) error {
	needed := map[string]int{}
	for _, p := range change.Puts {
		for _, doc := range p.Documents {
			for _, c := range doc.Chunks {
				for _, e := range c.Embeddings {
					dimensions := len(e.Vectors[0])
					needed[vectorField(e.Space, dimensions)] = dimensions
				}
			}
		}
	}
	for field, dimensions := range needed {
		if slices.Contains(h.Fields, field) {
			continue
		}
		if err := w.addVectorField(ctx, h.index, field, dimensions); err != nil {
			return err
		}
		h.Fields = append(h.Fields, field)
	}
	return nil
}

// erase deletes records, and reports whether no copy of the index shows them any more.
func (w writer) erase(ctx context.Context, h *head, query object) bool {
	var left struct {
		Count  int
		Shards struct{ Failed int } `json:"_shards"`
	}
	step := func(path string, body any) bool {
		return w.Do(ctx, http.MethodPost, "/"+h.index+path, body, &left) == nil && left.Shards.Failed == 0
	}
	// A node that fails meanwhile can leave records behind without reporting it, so what is left is counted.
	body := object{"query": query}
	return step("/_delete_by_query?conflicts=proceed&scroll_size=5000"+h.preference(), body) &&
		step("/_refresh", nil) &&
		step("/_count?"+strings.TrimPrefix(h.preference(), "&"), body) &&
		left.Count == 0
}

// deleteDead deletes the dead records. If that fails they stay hidden, and the next writer tries again.
func (w writer) deleteDead(ctx context.Context, h *head) error {
	if len(h.Dead) == 0 {
		return ctx.Err()
	}
	isErased := w.erase(ctx, h, anyOf("key", h.Dead...))
	if !isErased {
		return ctx.Err()
	}
	h.Dead = nil
	h.Generation++
	return w.save(ctx, h)
}

// Purge can only delete the dead records. Their bytes go when OpenSearch merges its segments.
func (l *lease) Purge(ctx context.Context) error {
	h, err := l.ownHead(ctx)
	if err != nil {
		return err
	}
	return l.deleteDead(ctx, h)
}

// Tidy analyses outdated documents again and deletes dead records. It leaves merging to OpenSearch.
func (w writer) Tidy(ctx context.Context) error {
	h, err := w.ownHead(ctx)
	if err == nil && h.isOutdated() {
		h, err = w.reanalyse(ctx)
	}
	if err != nil {
		return err
	}
	return w.deleteDead(ctx, h)
}

// reanalyse writes every document again, with the vectors that it has.
func (w writer) reanalyse(ctx context.Context) (*head, error) {
	sources, err := backend.SourcesByAge(ctx, w)
	if err != nil {
		return nil, err
	}
	batch := backend.Batch{To: w}
	if err := backend.Scan(ctx, w, sources, func(p backend.Put) error { return batch.Add(ctx, p) }); err != nil {
		return nil, err
	}
	if err := w.Commit(ctx, batch.Change); err != nil {
		return nil, err
	}

	h, err := w.ownHead(ctx)
	if err != nil {
		return nil, err
	}
	h.Reanalyse = false
	h.Generation++ // Readers keep a head until its generation changes.
	return h, w.save(ctx, h)
}
