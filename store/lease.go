package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/store/internal/lock"
)

// A lease is the right to write to the database, which one process holds at a time.
type lease struct {
	*db
	held    lock.Lock
	release func()
}

// acquire takes the lease without reading or creating the store, which may be damaged.
func (d *db) acquire(ctx context.Context, waiting func(holder string)) (*lease, error) {
	if err := d.claimFolder(); err != nil {
		return nil, d.writeError(err)
	}
	held := d.lock("lease")
	release, err := held.Exclusive(ctx, func(pid int) {
		if waiting != nil {
			waiting(processName(pid))
		}
	})
	if err != nil {
		return nil, d.lockError(held, err)
	}
	return &lease{db: d, held: held, release: release}, nil
}

func (d *db) Lease(ctx context.Context, waiting func(holder string)) (backend.Lease, error) {
	l, err := d.acquire(ctx, waiting)
	if err != nil {
		return nil, err
	}
	err = d.present()
	if errors.Is(err, backend.ErrNoDatabase) {
		err = d.create(state{})
	}
	if err == nil {
		err = l.sweep(ctx)
	}
	if err != nil {
		l.Release()
		return nil, d.writeError(err)
	}
	return l, nil
}

func (l *lease) Wanted() bool { return l.held.Wanted() }
func (l *lease) Release()     { l.release() }

// origin identifies the database that a draft is made from. It is the prefix of the draft's purpose, the key under
// which a stopped rebuild is resumed, so that no draft is resumed after its database has been replaced.
func origin(s *state) string { return fmt.Sprintf("%x ", s.head.ID) }

// A draft is a second store in the folder, which a rebuild fills and then puts in the first one's place.
type draft struct {
	*db
	parent *lease
}

func (l *lease) Draft(ctx context.Context, purpose string) (backend.Draft, error) {
	s, err := l.current(ctx)
	if err != nil {
		return nil, err
	}
	d := &draft{open(l.dir, draftFile), l}
	if purpose != "" {
		purpose = origin(s) + purpose
		drafted, err := d.checkRecords(ctx)
		if err == nil && drafted.Purpose == purpose {
			return d, nil
		}
		if err != nil && !isUnusable(err) && !fault.Is(err, fault.DatabaseVersion) {
			return nil, err
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return d, d.writeError(d.create(state{Purpose: purpose}))
}

func (d *draft) Publish(ctx context.Context) error {
	if err := d.parent.swap(ctx, d.file, nil); err != nil {
		return err
	}
	return d.parent.sweep(context.WithoutCancel(ctx))
}
