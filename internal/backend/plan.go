package backend

import (
	"fmt"
	"slices"

	"github.com/anole/anole/internal/corpus"
)

// Plan is a change worked out against one state of a database. It has the rules of
// a commit that all backends share. A backend makes a plan, deletes the old
// records that the plan lists, and then calls [Plan.Apply] to write the new ones.
type Plan struct {
	// OldFiles are the records that the change replaces or removes.
	OldFiles []*File
	// OldEntries are the documents that it replaces or removes.
	OldEntries []*Entry

	change Change
	// retained has, by source, the old records whose documents stay.
	retained map[string]*File
	// identities has one for each new document, in the order of the puts.
	identities []identity
}

// identity is what a new document will be known by.
type identity struct {
	docID string
	// id is that of the version before, or zero if there is none.
	id uint64
}

// RecordWriter stores the new records of a commit.
type RecordWriter interface {
	// PutDocument stores a document, whose Key the backend sets, and returns its entry.
	PutDocument(*corpus.Document) (*Entry, error)
	PutFile(*File) error
}

// NewPlan only reads, and leaves the change as it is, so a view may call it again.
func NewPlan(db Reader, change Change) (*Plan, error) {
	p := &Plan{change: change, retained: map[string]*File{}}
	if err := db.Prefetch(change.wanted()); err != nil {
		return nil, err
	}
	if err := p.findOldRecords(db); err != nil {
		return nil, err
	}
	if err := p.nameDocuments(db); err != nil {
		return nil, err
	}
	return p, nil
}

// wanted lists the sources and the doc ids that a change names.
func (c Change) wanted() Wanted {
	wanted := Wanted{Sources: slices.Clone(c.Removes)}
	for _, put := range c.Puts {
		wanted.Sources = append(wanted.Sources, put.File.Source)
		for _, doc := range put.Documents {
			wanted.DocIDs = append(wanted.DocIDs, doc.DocID)
		}
	}
	return wanted
}

// findOldRecords fills in OldFiles, OldEntries and retained.
func (p *Plan) findOldRecords(db Reader) error {
	var replaced []*File
	seen := map[string]bool{}
	visit := func(source string, keep bool) error {
		if seen[source] {
			return nil
		}
		seen[source] = true
		old, err := db.File(source)
		if old == nil || err != nil {
			return err
		}
		p.OldFiles = append(p.OldFiles, old)
		if keep {
			p.retained[source] = old
		} else {
			replaced = append(replaced, old)
		}
		return nil
	}
	// Removals come first, so a put of the same source finds nothing to keep.
	for _, source := range p.change.Removes {
		if err := visit(source, false); err != nil {
			return err
		}
	}
	for _, put := range p.change.Puts {
		if err := visit(put.File.Source, put.Keep); err != nil {
			return err
		}
	}

	var err error
	p.OldEntries, err = Entries(db, replaced...)
	return err
}

// nameDocuments fills in identities. Every old document gives up its doc id before
// any new one is named, so two files can swap their doc ids in one change.
func (p *Plan) nameDocuments(db Reader) error {
	type name struct{ source, docID string }
	oldIDs := map[name]uint64{}
	taken := map[string]bool{}
	for _, e := range p.OldEntries {
		oldIDs[name{string(e.Source), string(e.DocID)}] = e.ID
		taken[string(e.DocID)] = false
	}
	for _, put := range p.change.Puts {
		for _, doc := range put.Documents {
			docID, err := claimDocID(db, taken, doc.DocID)
			if err != nil {
				return err
			}
			// The version before has the same source, and the doc id that this one got or asked for.
			before := name{put.File.Source, docID}
			if oldIDs[before] == 0 {
				before.docID = doc.DocID
			}
			p.identities = append(p.identities, identity{docID: docID, id: oldIDs[before]})
			delete(oldIDs, before) // No two documents may inherit one ID.
		}
	}
	return nil
}

// claimDocID lengthens a doc id with "~" until it is free. Part "b" of the file "a"
// and a file called "a#b" both ask for "a#b", and both deserve a place.
// An entry in taken overrides the database, since it reflects the change.
func claimDocID(db Reader, taken map[string]bool, docID string) (string, error) {
	for ; ; docID += "~" {
		inUse, known := taken[docID]
		if !known {
			holder, err := db.Find(docID)
			if err != nil {
				return "", err
			}
			inUse = holder != nil
		}
		if !inUse {
			taken[docID] = true
			return docID, nil
		}
	}
}

// Apply gives the new records to w, and sets the DocID and ID of their documents. It updates
// the state's settings and counts, and lastID, which is the greatest ID that was ever given.
func (p *Plan) Apply(state *State, lastID *uint64, w RecordWriter) error {
	if p.change.Settings != nil {
		state.Settings = *p.change.Settings
	}
	for _, f := range p.OldFiles {
		state.Counts.AddFile(f, -1)
	}
	for _, e := range p.OldEntries {
		state.Counts.AddEntry(e, -1)
	}
	next := 0
	for _, put := range p.change.Puts {
		f := p.newRecord(put)
		for _, doc := range put.Documents {
			p.identify(doc, p.identities[next], lastID)
			next++
			e, err := w.PutDocument(doc)
			if err != nil {
				return fmt.Errorf("store %s: %w", doc.DocID, err)
			}
			f.Add(e)
			state.Counts.AddEntry(e, 1)
		}
		if err := w.PutFile(&f); err != nil {
			return err
		}
		state.Counts.AddFile(&f, 1)
	}
	return nil
}

// PredictIDs sets the ID of each new document to what [Plan.Apply] would, and changes nothing else.
func (p *Plan) PredictIDs(lastID uint64) {
	next := 0
	for _, put := range p.change.Puts {
		for _, doc := range put.Documents {
			p.identify(doc, identity{docID: doc.DocID, id: p.identities[next].id}, &lastID)
			next++
		}
	}
}

// newRecord returns a put's record with the documents that it keeps, whatever the caller wrote in those fields.
func (p *Plan) newRecord(put Put) File {
	f := put.File
	retained := p.retained[f.Source]
	if retained == nil {
		retained = &File{}
	}
	f.Keys = slices.Clone(retained.Keys)
	f.Unembedded = retained.Unembedded
	f.Pictures = retained.Pictures
	return f
}

// identify sets a document's DocID and ID.
func (p *Plan) identify(doc *corpus.Document, as identity, lastID *uint64) {
	doc.DocID = as.docID
	switch {
	case p.change.Restore:
		// The document brings its own ID.
	case as.id != 0:
		doc.ID = as.id
	default:
		doc.ID = *lastID + 1
	}
	*lastID = max(*lastID, doc.ID)
}

// DropsWasm reports whether a stored module goes, because the change has settings that do not name it.
func (c Change) DropsWasm(sum string) bool {
	if c.Settings == nil {
		return false
	}
	return !slices.ContainsFunc(c.Settings.Modules, func(m Module) bool { return m.SHA256 == sum })
}
