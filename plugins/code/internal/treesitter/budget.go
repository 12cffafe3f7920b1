package treesitter

import (
	"context"
	"errors"
	"time"

	"github.com/tetratelabs/wazero/api"
)

// A parse is bounded by counting the guest's ticks, so that a file has the same result on any machine.
// The clock is only for a tick that is far slower than it should be, as in the recovery from many errors.
const (
	spareTicks   = 500
	bytesPerTick = 50
	spareTime    = 20 * time.Second
	timePerByte  = 15 * time.Microsecond
)

var errTooMuchWork = errors.New("the parser took too long")

type budget struct {
	ticks    int
	deadline time.Time
}

type budgetKey struct{}

// withBudget allows a call many times the work that ordinary code of some size takes.
func withBudget(ctx context.Context, size int) context.Context {
	return context.WithValue(ctx, budgetKey{}, &budget{
		ticks:    spareTicks + size/bytesPerTick,
		deadline: time.Now().Add(spareTime + time.Duration(size)*timePerByte),
	})
}

// tick is called by the guest as it works. wazero turns its panic into the call's error, which costs far less than
// wazero's own way to interrupt. The return to Go also lets the garbage collector stop this goroutine.
var tick api.GoFunc = func(ctx context.Context, _ []uint64) {
	left := ctx.Value(budgetKey{}).(*budget)
	left.ticks--
	if left.ticks < 0 || time.Now().After(left.deadline) {
		panic(errTooMuchWork)
	}
}
