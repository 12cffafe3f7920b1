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
	"github.com/anole/anole/internal/opensearch/rest"
)

// draftLife is how long a stopped rebuild keeps its space.
const draftLife = 7 * 24 * time.Hour

func (d *db) indexes(ctx context.Context, pattern string) ([]string, error) {
	var found map[string]any
	if err := d.Do(ctx, http.MethodGet, "/"+pattern+"/_alias", nil, &found); err != nil && rest.Status(err) != http.StatusNotFound {
		return nil, err
	}
	return slices.Sorted(maps.Keys(found)), nil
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
	} else if _, ours := d.created(found[0]); !ours || len(found) > 1 {
		return "", fault.Invalid("Choose another name.", "%s is not an anole database: the cluster has another index by that name", d.Address)
	}
	return found[0], nil
}

func (d *db) createIndex(ctx context.Context, index string, body object) error {
	err := d.Do(ctx, http.MethodPut, "/"+index, body, nil)
	if r, ok := errors.AsType[*rest.Refusal](err); ok && r.Type == "resource_already_exists_exception" {
		return nil
	}
	return err
}

// create makes an index with a head, laid out as the address says, or else as in h.
func (l *lease) create(ctx context.Context, h head) (string, error) {
	h.index, h.Format, h.Writer = fmt.Sprintf("%s%x", l.prefix(), time.Now().UnixNano()), formatVersion, l.token
	if l.Shards >= 0 {
		h.Shards = l.Shards
	}
	if l.Replicas >= 0 {
		h.Replicas = l.Replicas
	}
	if err := l.createIndex(ctx, h.index, definition(h.Shards, h.Replicas)); err != nil {
		return "", err
	}
	return h.index, l.swap(ctx, &h.revision, headID, h)
}

// point moves the alias to an index, and deletes any old one, in one step.
func (d *db) point(ctx context.Context, to, old string) error {
	actions := []object{{"add": object{"index": to, "alias": d.Name}}}
	if old != "" {
		actions = append(actions, object{"remove_index": object{"index": old}})
	}
	err := d.Do(ctx, http.MethodPost, "/_aliases", object{"actions": actions}, nil)
	if err != nil {
		if now, _ := d.aliased(ctx); now == to {
			return nil // only the answer was lost
		}
	}
	return err
}

// begin makes the database this lease's, or creates it.
func (l *lease) begin(ctx context.Context) error {
	h, err := l.takeOver(ctx)
	if errors.Is(err, backend.ErrNoDatabase) {
		switch index, err := l.aliased(ctx); {
		case err != nil:
			return err
		case index != "":
			return fault.Fix(fault.New(fault.DatabaseDamaged, "%s has lost its head record", l.Address),
				"Restore a snapshot. Or delete the index "+index+", and then ingest or import again.")
		}
		index, err := l.create(ctx, head{Shards: 1, Replicas: -1})
		if err != nil {
			return err
		}
		return l.point(ctx, index, "")
	} else if err != nil {
		return err
	}
	_, err = l.sweep(ctx, h, func(other *head, age time.Duration) bool {
		return strings.HasPrefix(other.Purpose, h.index+" ") && age < draftLife
	})
	return err
}

// sweep deletes the other indexes of the database, but for one that it returns if keep wants it.
func (l *lease) sweep(ctx context.Context, current *head, keep func(*head, time.Duration) bool) (kept string, err error) {
	all, err := l.indexes(ctx, l.prefix()+"*")
	for _, index := range all {
		at, ours := l.created(index)
		if !ours || index == current.index {
			continue
		}
		switch h, err := (&db{Client: l.Client, target: index}).head(ctx); {
		case err == nil && keep(h, time.Since(at)):
			kept = index
		case fault.Is(err, fault.DatabaseVersion): // a newer anole is at work
		case err != nil && !errors.Is(err, backend.ErrNoDatabase):
			return "", err
		default:
			// Were the lease lost, this could be the index that another writer has just published.
			if _, err := l.own(ctx); err != nil {
				return "", err
			} else if err := l.Do(ctx, http.MethodDelete, "/"+index, nil, nil); err != nil && rest.Status(err) != http.StatusNotFound {
				return "", err
			}
		}
	}
	return kept, err
}

type draft struct {
	writer
	of *lease
}

func (l *lease) Draft(ctx context.Context, purpose string) (backend.Draft, error) {
	h, err := l.own(ctx)
	if err != nil {
		return nil, err
	}
	if purpose != "" {
		purpose = h.index + " " + purpose
	}
	index, err := l.sweep(ctx, h, func(other *head, _ time.Duration) bool { return purpose != "" && other.Purpose == purpose })
	if err == nil && index == "" {
		index, err = l.create(ctx, head{Shards: h.Shards, Replicas: h.Replicas, Purpose: purpose})
	}
	if err != nil {
		return nil, err
	}
	d := &draft{writer{&db{Client: l.Client, target: index}, l.token}, l}
	l.drafts = append(l.drafts, d.db)
	_, err = d.takeOver(ctx)
	return d, err
}

func (d *draft) Publish(ctx context.Context) error {
	old, err := d.of.own(ctx)
	if err != nil {
		return err
	}
	return d.point(ctx, d.target, old.index)
}
