package upstream

import (
	"context"
	"sync"
	"time"
)

const (
	// allSlots is a little under the number of calls that stdio runs at once.
	allSlots     = 96
	slotPatience = time.Second
)

// Slots share the gateway's running calls among servers. One may have twice as many
// as are left, so 64 at most, and those that hang always leave room for the rest.
type Slots struct {
	mu    sync.Mutex
	taken int
	by    map[*Server]int
}

// take waits briefly, since a waiting call holds one of the gateway's workers too.
func (s *Slots) take(ctx context.Context, server *Server) bool {
	for end := time.Now().Add(slotPatience); !s.change(server, 1); time.Sleep(2 * time.Millisecond) {
		if ctx.Err() != nil || time.Now().After(end) {
			return false
		}
	}
	return true
}

func (s *Slots) change(server *Server, by int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if by > 0 && s.by[server] >= 2*(allSlots-s.taken) {
		return false
	} else if s.by == nil {
		s.by = map[*Server]int{}
	}
	s.by[server] += by
	s.taken += by
	return true
}
