package upstream

import (
	"context"
	"sync"
	"time"
)

const (
	// allSlots is a little under the number of calls that stdio runs at once.
	allSlots = 96
	// slotTimeout is short, because a call that waits for a slot holds one of the gateway's workers too.
	slotTimeout = time.Second
)

// Slots limit the calls that run at once, so that servers which hang always leave room for the others. A server may
// have up to twice as many slots as are free, which is 64 if it is the only busy one. The zero value is ready.
type Slots struct {
	mu       sync.Mutex
	taken    int
	byServer map[*Server]int
}

// acquire waits briefly for a slot, and reports whether it got one.
func (s *Slots) acquire(ctx context.Context, server *Server) bool {
	deadline := time.Now().Add(slotTimeout)
	for !s.tryAcquire(server) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return false
		}
		time.Sleep(2 * time.Millisecond)
	}
	return true
}

func (s *Slots) tryAcquire(server *Server) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	free := allSlots - s.taken
	if s.byServer[server] >= 2*free {
		return false
	}
	if s.byServer == nil {
		s.byServer = map[*Server]int{}
	}
	s.byServer[server]++
	s.taken++
	return true
}

func (s *Slots) release(server *Server) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.byServer[server]--
	s.taken--
}
