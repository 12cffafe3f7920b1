package term

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

const (
	// firstLineDelay keeps quick work from printing anything where there is no terminal.
	firstLineDelay = 2 * time.Second
	lineInterval   = 5 * time.Second
	// brailleSpinner is the number of a spinner's style in package progressbar.
	brailleSpinner = 14
)

// Meter shows the progress of one task at a time: as a bar on a terminal, and
// elsewhere as a line now and then.
type Meter struct {
	w        io.Writer
	terminal bool

	mu    sync.Mutex
	task  string
	total int64
	// began is when the task was first shown, and doneBefore how much of it was done by then.
	began      time.Time
	doneBefore int64
	bar        *progressbar.ProgressBar
	// next is the earliest time for the next line, where there is no terminal.
	next time.Time
}

// NewMeter returns a meter that has shown nothing yet.
func NewMeter(f *os.File) *Meter { return &Meter{w: f, terminal: isTerminal(f)} }

// Bytes is the unit of a download.
const Bytes = "bytes"

// Show reports that done of total units of a task are done. Total is zero if it is unknown.
func (m *Meter) Show(task string, done, total int64, unit string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	if task != m.task || total != m.total {
		m.clear()
		m.task = task
		m.total = total
		m.began = now
		m.doneBefore = done
		m.next = now
		if unit != Bytes && total > 0 && !m.terminal {
			m.next = now.Add(firstLineDelay)
		}
	}

	left := timeLeft(now.Sub(m.began), done-m.doneBefore, total-done)
	switch {
	case m.terminal:
		if m.bar == nil {
			m.bar = m.newBar(unit == Bytes)
		}
		m.bar.Describe(Safe(task) + left)
		_ = m.bar.Set64(done) // A meter that cannot be drawn is no reason to stop.
	case now.Before(m.next):
		// The last line is too recent for another.
	case total == 0 && done > 0 && unit != Bytes:
		m.line("%s: %d so far", Safe(task), done)
	case total == 0:
		m.line("%s", Safe(task))
	case unit == Bytes:
		m.line("%s: %.1f of %.1f MB%s", Safe(task), float64(done)/1e6, float64(total)/1e6, left)
	default:
		m.line("%s: %d of %d %s%s", Safe(task), done, total, unit, left)
	}
}

// timeLeft says how long the rest will take at the pace so far, or "" if it is too early to tell.
func timeLeft(elapsed time.Duration, done, rest int64) string {
	if elapsed < time.Second || done <= 0 || rest <= 0 {
		return ""
	}
	left := time.Duration(float64(elapsed) * float64(rest) / float64(done))
	if left < 100*time.Second {
		return fmt.Sprintf(", about %.0f s left", max(left.Seconds(), 1))
	}
	return fmt.Sprintf(", about %.0f min left", left.Minutes())
}

func (m *Meter) line(format string, args ...any) {
	fmt.Fprintf(m.w, format+"\n", args...)
	m.next = time.Now().Add(lineInterval)
}

func (m *Meter) newBar(bytes bool) *progressbar.ProgressBar {
	total := m.total
	options := []progressbar.Option{
		progressbar.OptionSetWriter(m.w),
		progressbar.OptionSetDescription(Safe(m.task)),
		progressbar.OptionSetWidth(20),
		progressbar.OptionThrottle(80 * time.Millisecond),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetElapsedTime(false),
		progressbar.OptionUseANSICodes(true),
		progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionSpinnerType(brailleSpinner),
	}
	if total == 0 {
		total = -1 // This makes the bar a spinner.
	} else {
		options = append(options, progressbar.OptionShowCount(), progressbar.OptionShowBytes(bytes))
	}
	return progressbar.NewOptions64(total, options...)
}

// Clear takes the bar off the screen, so that other output starts on a clean line.
func (m *Meter) Clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.clear()
}

func (m *Meter) clear() {
	if m.bar != nil {
		fmt.Fprint(m.w, "\r\x1b[2K")
	}
	m.bar = nil
	m.task = ""
}
