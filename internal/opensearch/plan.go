package opensearch

import (
	"maps"
	"slices"

	"github.com/anole/anole/internal/backend"
)

// plan is a [backend.Plan] with what else a cluster must know of the records that go.
type plan struct {
	*backend.Plan
	// oldFileKeys are the keys of the records of OldFiles.
	oldFileKeys []uint64
	// oldContexts have what the chunks of OldEntries added to the totals.
	oldContexts []*contextSums
}

func (v *view) plan(change backend.Change) (*plan, error) {
	shared, err := backend.NewPlan(v, change)
	if err != nil {
		return nil, err
	}
	p := &plan{Plan: shared}
	for _, f := range p.OldFiles {
		record, err := v.fileRecord(f.Source) // The view has it already.
		if err != nil {
			return nil, err
		}
		p.oldFileKeys = append(p.oldFileKeys, record.Key)
	}
	var contexts []string
	for _, e := range p.OldEntries {
		for first := range contextsOf(e.Chunks) {
			contexts = append(contexts, idOf(kindContext, e.Key, first))
		}
	}
	p.oldContexts, err = loadAll[contextSums](v, contexts)
	return p, err
}

// loadAll fetches records in one request, and decodes them.
func loadAll[T any](v *view, ids []string) ([]*T, error) {
	if err := v.load(ids...); err != nil {
		return nil, err
	}
	all := make([]*T, len(ids))
	for i, id := range ids {
		value, err := decode[T](v, v.records[id])
		if err != nil {
			return nil, err
		}
		all[i] = value
	}
	return all, nil
}

// apply writes the new records of a change, and marks the old ones as dead in the head.
func (r *recordWriter) apply(change backend.Change, p *plan) error {
	h := r.head
	h.Dead = append(h.Dead, p.oldFileKeys...)
	keptChunks := h.Counts.Chunks
	for _, e := range p.OldEntries {
		h.Dead = append(h.Dead, e.Key)
		keptChunks -= e.Chunks
	}
	for _, s := range p.oldContexts {
		h.Totals.add(s, -1)
	}

	newLanguage := change.Settings != nil && change.Settings.Language != h.Settings.Language
	h.Reanalyse = keptChunks > 0 && (h.isOutdated() || newLanguage)
	// An older anole would misread the new records, so the head that makes them count also shuts it out.
	h.Format = formatVersion
	h.Analysis = analysisVersion

	for _, sum := range slices.Sorted(maps.Keys(change.Wasm)) {
		r.addWasm(sum, change.Wasm[sum])
	}
	for sum, m := range h.Wasm {
		if change.DropsWasm(sum) {
			h.Dead = append(h.Dead, m.Key)
			delete(h.Wasm, sum)
		}
	}
	return p.Apply(&h.State, &h.LastID, r)
}
