// Package indexer keeps the paths that a server was started on up to date, and tells why they are not. The MCP server
// and the page both use it. Begin with [New].
package indexer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// maxCheckedPaths bounds the work of [Indexer.Unreadable], since a shell's wildcard can name thousands of files.
const maxCheckedPaths = 20

// A Watch is the engine's watch. It is an interface, since no package below host may import host for its reply's type.
type Watch[Reply any] interface {
	CatchUp(context.Context) (Reply, error)
	Follow(context.Context, func(Reply, error))
}

// An Indexer runs a watch, and remembers whether its last run failed.
type Indexer[Reply any] struct {
	// Paths are the real paths that are watched.
	Paths []string

	watch   Watch[Reply]
	failure atomic.Pointer[fault.Error]
}

// New returns an indexer for a watch of some paths and addresses. Call CatchUp, and then Follow.
func New[Reply any](watch Watch[Reply], names []string) *Indexer[Reply] {
	x := &Indexer[Reply]{watch: watch}
	paths, _ := crawl.Split(names)
	for _, path := range paths {
		x.Paths = append(x.Paths, userpath.Real(path))
	}
	return x
}

// CatchUp carries out the first run.
func (x *Indexer[Reply]) CatchUp(ctx context.Context) (Reply, error) {
	reply, err := x.watch.CatchUp(ctx)
	x.record(err)
	return reply, err
}

// Follow indexes changes until the context ends, and reports each run that did something or failed.
func (x *Indexer[Reply]) Follow(ctx context.Context, report func(Reply, error)) {
	x.watch.Follow(ctx, func(reply Reply, err error) {
		x.record(err)
		report(reply, err)
	})
}

func (x *Indexer[Reply]) record(err error) {
	if err == nil || errors.Is(err, context.Canceled) {
		x.failure.Store(nil)
	} else {
		x.failure.Store(fault.From(err))
	}
}

// Failure returns the cause and the remedy if the last run has failed, and otherwise "".
func (x *Indexer[Reply]) Failure() string {
	failure := x.failure.Load()
	if failure == nil {
		return ""
	}
	return fault.Explain(failure)
}

// Unreadable returns a message for each path that cannot be read now, such as one on a disk that is not mounted.
func (x *Indexer[Reply]) Unreadable() (messages []string) {
	for _, path := range x.Paths[:min(len(x.Paths), maxCheckedPaths)] {
		if _, err := os.Stat(path); err != nil {
			message := fmt.Sprintf("the server's path %s cannot be read: %v", path, errors.Unwrap(err))
			messages = append(messages, message)
		}
	}
	return messages
}
