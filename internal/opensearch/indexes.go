package opensearch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// draftLife is how long a stopped rebuild keeps its space.
const draftLife = 7 * 24 * time.Hour

// indexes returns the names of the indexes that a pattern or an alias stands for.
func (d *db) indexes(ctx context.Context, pattern string) ([]string, error) {
	var found map[string]any
	err := d.Do(ctx, http.MethodGet, "/"+pattern+"/_alias", nil, &found)
	if err != nil && !isNotFound(err) {
		return nil, err
	}
	return slices.Sorted(maps.Keys(found)), nil
}

// at returns a handle on one index of the database, by its own name.
func (d *db) at(index string) *db {
	return &db{Client: d.Client, target: index}
}

// created returns when one of this database's indexes was made, which its name says.
func (d *db) created(index string) (at time.Time, ours bool) {
	id, ok := strings.CutPrefix(index, d.prefix())
	nanoseconds, err := strconv.ParseInt(id, 16, 64)
	return time.Unix(0, nanoseconds), ok && err == nil
}

// aliased returns the index behind the database's name, or "".
func (d *db) aliased(ctx context.Context) (string, error) {
	found, err := d.indexes(ctx, d.Name)
	if len(found) == 0 {
		return "", err
	}
	_, ours := d.created(found[0])
	if !ours || len(found) > 1 {
		return "", fault.Invalid("Choose another name.",
			"%s is not an anole database: the cluster has another index by that name", d.Address)
	}
	return found[0], nil
}

// create makes an index with a head, laid out as the address says, or else as in h.
func (l *lease) create(ctx context.Context, h head) (string, error) {
	h.index = fmt.Sprintf("%s%x", l.prefix(), time.Now().UnixNano())
	h.Format = formatVersion
	h.Writer = l.token
	h.Analysis = analysisVersion
	if l.Shards >= 0 {
		h.Shards = l.Shards
	}
	if l.Replicas >= 0 {
		h.Replicas = l.Replicas
	}

	wanted := layout{shards: h.Shards, replicas: h.Replicas, maxCopies: 2}
	accepted, err := l.createIndex(ctx, h.index, wanted, definition)
	if err != nil {
		return "", err
	}
	h.BySegment = accepted.bySegment
	return h.index, l.compareAndSwap(ctx, &h.revision, headID, h)
}

// moveAlias points the alias at an index, and deletes any old index, in one step.
func (d *db) moveAlias(ctx context.Context, to, old string) error {
	actions := []object{{"add": object{"index": to, "alias": d.Name}}}
	if old != "" {
		actions = append(actions, object{"remove_index": object{"index": old}})
	}
	err := d.Do(ctx, http.MethodPost, "/_aliases", object{"actions": actions}, nil)
	if err == nil {
		return nil
	}
	current, _ := d.aliased(ctx)
	if current == to {
		return nil // The request succeeded, and only its answer was lost.
	}
	return err
}

// begin makes this lease the database's writer. It creates the database if there is none.
func (l *lease) begin(ctx context.Context) error {
	h, err := l.takeOver(ctx)
	if errors.Is(err, backend.ErrNoDatabase) {
		return l.createDatabase(ctx)
	}
	if err != nil {
		return err
	}
	isResumable := func(draft *head, age time.Duration) bool { return draft.Purpose != "" && age < draftLife }
	_, err = l.sweep(ctx, h, isResumable)
	return err
}

func (l *lease) createDatabase(ctx context.Context) error {
	if err := l.checkVacant(ctx); err != nil {
		return err
	}
	index, err := l.create(ctx, head{Shards: 1, Replicas: autoReplicas})
	if err != nil {
		return err
	}
	return l.moveAlias(ctx, index, "")
}

// checkVacant makes sure that a database which cannot be found has not merely lost its head or its alias.
func (d *db) checkVacant(ctx context.Context) error {
	aliased, err := d.aliased(ctx)
	if err != nil {
		return err
	}
	_, err = d.head(ctx)
	if !errors.Is(err, backend.ErrNoDatabase) {
		return err // There is no error if another process has just created the database.
	}
	if aliased != "" {
		return d.headless(aliased)
	}

	all, err := d.indexes(ctx, d.prefix()+"*")
	if err != nil {
		return err
	}
	for _, index := range all {
		h, err := d.at(index).head(ctx)
		if err == nil && h.Counts.Documents > 0 {
			lost := fault.New(fault.DatabaseDamaged, "%s has lost its alias, and the index %s has %d documents",
				d.Address, index, h.Counts.Documents)
			return fault.Fix(lost, "Give it the alias again, with PUT /"+index+"/_alias/"+d.Name+", or delete it.")
		}
	}
	return nil
}

// sweep deletes the database's empty indexes, and the drafts of the current index that keep does not want.
// It returns the name of a draft that was kept, or "".
func (l *lease) sweep(ctx context.Context, current *head, keep func(*head, time.Duration) bool) (string, error) {
	all, err := l.indexes(ctx, l.prefix()+"*")
	if err != nil {
		return "", err
	}
	var resumable string
	for _, index := range all {
		created, ours := l.created(index)
		if !ours || index == current.index {
			continue
		}
		h, err := l.at(index).head(ctx)
		switch {
		case err == nil && h.Of != current.index && h.Generation > 0:
		// This index is no draft and has content. It may have been restored from a snapshot.
		case err == nil && h.Of == current.index && keep(h, time.Since(created)):
			resumable = index
		case fault.Is(err, fault.DatabaseVersion), fault.Is(err, fault.DatabaseDamaged):
		// An index that cannot be read may still be of value.
		case err != nil && !errors.Is(err, backend.ErrNoDatabase):
			return "", err
		default:
			if err := l.deleteIndex(ctx, index); err != nil {
				return "", err
			}
		}
	}
	return resumable, nil
}

func (l *lease) deleteIndex(ctx context.Context, index string) error {
	// If the lease has been lost, this could be the index that another writer has just published.
	if _, err := l.ownHead(ctx); err != nil {
		return err
	}
	err := l.Do(ctx, http.MethodDelete, "/"+index, nil, nil)
	if isNotFound(err) {
		return nil
	}
	return err
}

// A draft is a second index, which a rebuild fills and then puts behind the alias.
type draft struct {
	writer
	parent *lease
}

func (l *lease) Draft(ctx context.Context, purpose string) (backend.Draft, error) {
	h, err := l.ownHead(ctx)
	if err != nil {
		return nil, err
	}
	isSame := func(draft *head, _ time.Duration) bool { return purpose != "" && draft.Purpose == purpose }
	index, err := l.sweep(ctx, h, isSame)
	if err == nil && index == "" {
		index, err = l.create(ctx, head{Shards: h.Shards, Replicas: h.Replicas, Of: h.index, Purpose: purpose})
	}
	if err != nil {
		return nil, err
	}
	d := &draft{writer: writer{l.at(index), l.token}, parent: l}
	l.drafts = append(l.drafts, d.db)
	_, err = d.takeOver(ctx)
	return d, err
}

func (d *draft) Publish(ctx context.Context) error {
	old, err := d.parent.ownHead(ctx)
	if err != nil {
		return err
	}
	old.Successor = d.target
	if err := d.parent.save(ctx, old); err != nil {
		return err
	}
	return d.moveAlias(ctx, d.target, old.index)
}
