package opensearch

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/opensearch/rest"
)

const (
	leaseID = "lease"

	// heartbeat is how often the holder shows that it is alive, and poll how often a waiter looks.
	heartbeat = time.Second
	poll      = 100 * time.Millisecond
	// noticeableWait is how long a wait lasts before the user is told of it.
	noticeableWait = 300 * time.Millisecond
	releaseTimeout = 3 * time.Second
	// patience is how long a holder may be silent before its lease is taken.
	patience = 15 * time.Second
)

// leaseLayout leaves the kind of replication to the cluster. The lease is only ever read by its id, and such a read is
// current under any kind.
var leaseLayout = layout{shards: 1, replicas: autoReplicas, maxCopies: 3, bySegment: true}

func leaseDefinition(l layout) object {
	return object{"settings": l.settings(), "mappings": object{"dynamic": false}}
}

// leaseRecord says who has the lease, and who comes next. It only spares writers from wasted work. What keeps the
// data right is the Writer in the head.
type leaseRecord struct {
	Holder holder `json:"holder"`
	// Next is the token of the first waiter.
	Next string `json:"next,omitempty"`
	// Beat goes up with each heartbeat of the holder.
	Beat int `json:"beat"`
}

type holder struct {
	Token string `json:"token,omitempty"`
	Host  string `json:"host,omitempty"`
	// Namespace tells apart the containers of a host, in which a process id means different things.
	Namespace string `json:"space,omitempty"`
	PID       int    `json:"pid,omitempty"`
}

// hasEnded reports whether the holder is a process that is gone. Only a process on the same host can tell.
func (h holder) hasEnded(observer holder) bool {
	if h.Host != observer.Host || h.Namespace != observer.Namespace {
		return false
	}
	p, err := os.FindProcess(h.PID)
	if err != nil {
		return true
	}
	defer func() { _ = p.Release() }()
	return errors.Is(p.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

type lease struct {
	writer
	wanted atomic.Bool
	stop   func()
	drafts []*db
}

func (d *db) Lease(ctx context.Context, waiting func(holder string)) (backend.Lease, error) {
	// A newer database must stay untouched, and so must an index that is not ours.
	_, err := d.head(ctx)
	if errors.Is(err, backend.ErrNoDatabase) {
		err = d.checkVacant(ctx)
	}
	if err != nil {
		return nil, err
	}

	me := holder{Token: rand.Text(), PID: os.Getpid()}
	me.Host, _ = os.Hostname()
	me.Namespace, _ = os.Readlink("/proc/self/ns/pid")
	l := &lease{writer: writer{d, me.Token}}
	if err := l.await(ctx, me, waiting); err != nil {
		return nil, d.readOnlyIfForbidden(err)
	}

	beating, stop := context.WithCancel(context.Background())
	l.stop = stop
	go l.beat(beating)
	if err := l.begin(ctx); err != nil {
		l.Release()
		return nil, d.readOnlyIfForbidden(err)
	}
	return l, nil
}

// readOnlyIfForbidden explains a refusal to an account that has just been allowed to read.
func (d *db) readOnlyIfForbidden(err error) error {
	if rest.Status(err) != http.StatusForbidden || fault.Is(err, fault.DatabaseReadOnly) {
		return err
	}
	refusal, _ := errors.AsType[*rest.Refusal](err)
	return fault.Fix(fault.New(fault.DatabaseReadOnly, "this account may not write to %s: %w", d.Address, refusal),
		"Use an account with the rights of a writer, which docs/scaling.md lists.")
}

// read returns the lease's record and its revision. It creates the lease's index if there is no record.
func (l *lease) read(ctx context.Context) (record leaseRecord, at revision, err error) {
	index := l.prefix() + leaseID
	s, err := l.get(ctx, index, leaseID)
	if isNotFound(err) {
		_, err = l.createIndex(ctx, index, leaseLayout, leaseDefinition)
		return record, revision{index: index}, err
	}
	if err != nil {
		return record, at, err
	}
	// A record that cannot be decoded counts as a free lease, so that it blocks nobody.
	_ = json.Unmarshal([]byte(s.Source.Data.Value), &record)
	return record, s.revision(), nil
}

// change stores the lease's record as edit leaves it. It starts again if another process wrote first.
func (l *lease) change(ctx context.Context, edit func(*leaseRecord)) (leaseRecord, error) {
	for {
		record, at, err := l.read(ctx)
		if err != nil {
			return record, err
		}
		before := record
		edit(&record)
		if record == before {
			return record, nil
		}
		err = l.compareAndSwap(ctx, &at, leaseID, record)
		if !errors.Is(err, errConflict) {
			return record, err
		}
	}
}

// await takes the lease once it is free, or once its holder has been silent for too long. Silence is measured on this
// machine's clock alone, since the clocks of other machines may differ.
func (l *lease) await(ctx context.Context, me holder, waiting func(string)) error {
	start := time.Now()
	lastChange := start
	var seen leaseRecord
	takeOrQueue := func(record *leaseRecord) {
		if record.Holder != seen.Holder || record.Beat != seen.Beat {
			seen = *record
			lastChange = time.Now()
		}
		silence := time.Since(lastChange)
		isFree := record.Holder.Token == "" || record.Holder.hasEnded(me)
		// A waiter that does not take a free lease within a heartbeat loses its turn.
		isMyTurn := record.Next == "" || record.Next == me.Token || silence > heartbeat
		switch {
		case isFree && isMyTurn, silence > patience:
			*record = leaseRecord{Holder: me}
		case record.Next == "":
			record.Next = me.Token
		}
	}
	for {
		record, err := l.change(ctx, takeOrQueue)
		if err != nil || record.Holder == me {
			return err
		}
		if waiting != nil && record.Holder.Token != "" && time.Since(start) > noticeableWait {
			waiting(fmt.Sprintf("process %d on %s", record.Holder.PID, record.Holder.Host))
			waiting = nil
		}
		rest.Sleep(ctx, poll)
	}
}

// beat shows that the holder is alive, and notes whether somebody is waiting, until the context ends.
func (l *lease) beat(ctx context.Context) {
	for {
		rest.Sleep(ctx, heartbeat)
		if ctx.Err() != nil {
			return
		}
		// A failure can be ignored, because the next commit finds out if the lease is lost.
		record, _ := l.change(ctx, func(record *leaseRecord) {
			if record.Holder.Token == l.token {
				record.Beat++
			}
		})
		l.wanted.Store(record.Next != "")
	}
}

func (l *lease) Wanted() bool { return l.wanted.Load() }

func (l *lease) Release() {
	l.stop()
	for _, d := range l.drafts {
		d.setLatest(nil)
	}
	ctx, cancel := context.WithTimeout(context.Background(), releaseTimeout)
	defer cancel()
	// If this fails, the next writer takes the lease once its patience has run out.
	_, _ = l.change(ctx, func(record *leaseRecord) {
		if record.Holder.Token == l.token {
			record.Holder = holder{}
		}
	})
}
