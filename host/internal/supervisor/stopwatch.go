package supervisor

import "time"

// timeout is the time that a call may take.
type timeout struct {
	length time.Duration
	// isByClock says that the wait for a processor counts too.
	isByClock bool
}

const (
	// ticks is how often in a timeout's length the worker is looked at.
	ticks = 10
	// leastShare tells a worker that is short of processor time from one that is waiting for something
	// else: the first still gets one part in so many.
	leastShare = 100
)

// stopwatch counts the time of a call, so that a busy machine fails no sound file while a plugin that
// hangs is still stopped. A worker that computes is charged its processor time, and any other the clock's.
type stopwatch struct {
	timeout
	charged time.Duration
	// used is the worker's processor time at the last tick. It is not read as a call starts, which
	// spares most calls the cost, so the first interval is charged in full.
	used time.Duration
}

// interval is rounded up, so that ten in full are the whole length.
func (s *stopwatch) interval() time.Duration { return (s.length + ticks - 1) / ticks }

// tick is called after each interval, and reports whether the time is up. Where the worker's processor
// time cannot be had, processorTime returns zero.
func (s *stopwatch) tick(processorTime func() time.Duration) bool {
	charge := s.interval()
	if !s.isByClock {
		used := processorTime()
		worked := used - s.used
		if s.used > 0 && worked > charge/leastShare {
			charge = min(charge, worked)
		}
		s.used = used
	}
	s.charged += charge
	return s.charged >= s.length
}
