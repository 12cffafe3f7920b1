package supervisor

import "time"

// timeout is the time that a call may take.
type timeout struct {
	length time.Duration
	// isWallClock is set if time spent waiting for a processor counts too.
	isWallClock bool
}

const (
	// ticks is the number of intervals into which a timeout is divided.
	ticks = 10
	// starvedShare tells a worker that is starved of processor time from one that is blocked on something else.
	// The starved one still runs for more than 1/starvedShare of an interval.
	starvedShare = 100
)

// A stopwatch counts the time of a call, so that a busy machine does not make a good file time out, while a plugin that
// hangs is still stopped. A worker that computes is charged its processor time, and any other the wall-clock time.
type stopwatch struct {
	timeout
	charged time.Duration
	// used is the worker's processor time at the last tick. It is not read as a call starts, which
	// spares most calls the cost, so the first interval is charged in full.
	used time.Duration
}

// interval returns the time between ticks. It is rounded up, so that the full intervals add up to the whole length.
func (s *stopwatch) interval() time.Duration { return (s.length + ticks - 1) / ticks }

// tick is called after each interval, and reports whether the time is up. Where the worker's processor
// time cannot be had, processorTime returns zero.
func (s *stopwatch) tick(processorTime func() time.Duration) bool {
	charge := s.interval()
	if !s.isWallClock {
		used := processorTime()
		worked := used - s.used
		if s.used > 0 && worked > charge/starvedShare {
			charge = min(charge, worked)
		}
		s.used = used
	}
	s.charged += charge
	return s.charged >= s.length
}
