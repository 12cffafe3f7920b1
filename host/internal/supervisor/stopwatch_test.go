package supervisor

import (
	"os"
	"os/exec"
	"testing"
	"time"
)

func TestOnlyAWorkerThatIsShortOfProcessorTimeIsGivenLonger(t *testing.T) {
	for name, c := range map[string]struct {
		limits Limits
		// worked is the processor time in each interval of three seconds.
		worked time.Duration
		want   time.Duration
	}{
		"spinning":                      {worked: 3 * time.Second, want: 30 * time.Second},
		"spinning on four cores":        {worked: 12 * time.Second, want: 30 * time.Second},
		"asleep, but for its runtime":   {worked: 10 * time.Millisecond, want: 30 * time.Second},
		"of unknown processor time":     {want: 30 * time.Second},
		"with a tenth of a core":        {worked: 300 * time.Millisecond, want: 273 * time.Second},
		"the same, with a user's limit": {Limits{Timeout: 30 * time.Second}, 300 * time.Millisecond, 30 * time.Second},
	} {
		watch := stopwatch{timeout: c.limits.timeout(0, parserTimePerMiB)}
		var used, clock time.Duration
		for isUp := false; !isUp; {
			clock += watch.interval()
			used += c.worked
			isUp = watch.tick(func() time.Duration { return used })
		}
		if clock != c.want {
			t.Errorf("a worker that is %s was stopped after %v, want %v", name, clock, c.want)
		}
	}
}

func TestProcessorTimeRisesWithWork(t *testing.T) {
	self, err := os.FindProcess(os.Getpid())
	if err != nil {
		t.Fatal(err)
	}
	c := &child{lifetime: t.Context(), cmd: &exec.Cmd{Process: self}}
	before := c.processorTime()
	for range 1_000_000 {
		if c.processorTime() > before {
			return
		}
	}
	t.Errorf("it stays at %v", before)
}

func TestDefaultMemoryGrowsWithTheRequest(t *testing.T) {
	got := [...]int64{
		Limits{}.memoryFor(31<<20, false),
		Limits{}.memoryFor(95<<20, false),
		Limits{}.memoryFor(95<<20, true),
		Limits{Memory: 64 << 20}.memoryFor(95<<20, false),
	}
	if want := [...]int64{1 << 30, 3 << 30, 4 << 30, 64 << 20}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
