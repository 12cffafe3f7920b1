package term

import (
	"strings"
	"testing"
	"time"
)

func TestDocumentsCannotControlTheTerminal(t *testing.T) {
	var out strings.Builder
	p := &Printer{w: &out, colour: true}
	p.Line(Bold("a\x1b[2J\rb"), Plain("\u009b\xff\té\n"))
	want := "\x1b[1ma␛[2J␍b\x1b[0m��\té\n\n"
	if out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestTimeLeft(t *testing.T) {
	for elapsed, want := range map[time.Duration]string{
		time.Second / 2: "", 10 * time.Second: ", about 30 s left", time.Minute: ", about 3 min left",
	} {
		if got := timeLeft(elapsed, 100, 300); got != want {
			t.Errorf("after %v: got %q, want %q", elapsed, got, want)
		}
	}
}
