package term

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

// Meter shows the progress of one task at a time: as a bar on a terminal, and
// elsewhere as a line now and then.
type Meter struct {
	w        io.Writer
	terminal bool

	mu    sync.Mutex
	task  string
	total int64
	bar   *progressbar.ProgressBar
	// next is when to show something next. Quick work shows nothing at all.
	next time.Time
}

// NewMeter returns a meter that has shown nothing yet.
func NewMeter(f *os.File) *Meter { return &Meter{w: f, terminal: isTerminal(f)} }

// Show reports done of total files, or bytes. Total is zero if unknown.
func (m *Meter) Show(task string, done, total int64, bytes bool) {
	m.show(task, done, total, bytes, "files")
}

// Count reports done of total other things.
func (m *Meter) Count(task string, done, total int, things string) {
	m.show(task, int64(done), int64(total), false, things)
}

func (m *Meter) show(task string, done, total int64, bytes bool, things string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if task != m.task || total != m.total {
		m.clear()
		m.task, m.total, m.next = task, total, time.Now()
		if !bytes && total > 0 && !m.terminal {
			m.next = m.next.Add(2 * time.Second)
		}
	}
	switch {
	case m.terminal:
		if m.bar == nil {
			m.bar = m.newBar(bytes)
		}
		_ = m.bar.Set64(done) // a meter that cannot be drawn is no reason to stop
	case time.Now().Before(m.next):
	case total == 0:
		m.line("%s", Safe(task))
	case bytes:
		m.line("%s: %.1f of %.1f MB", Safe(task), float64(done)/1e6, float64(total)/1e6)
	default:
		m.line("%s: %d of %d %s", Safe(task), done, total, things)
	}
}

func (m *Meter) line(format string, args ...any) {
	fmt.Fprintf(m.w, format+"\n", args...)
	m.next = time.Now().Add(5 * time.Second)
}

func (m *Meter) newBar(bytes bool) *progressbar.ProgressBar {
	total := m.total
	options := []progressbar.Option{
		progressbar.OptionSetWriter(m.w), progressbar.OptionSetDescription(Safe(m.task)), progressbar.OptionSetWidth(20),
		progressbar.OptionThrottle(80 * time.Millisecond), progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionUseANSICodes(true), progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSpinnerType(14),
	}
	if total == 0 {
		total = -1 // a spinner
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
	m.bar, m.task = nil, ""
}
