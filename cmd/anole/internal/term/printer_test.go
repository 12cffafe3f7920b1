package term

import (
	"strings"
	"testing"
)

func TestDocumentsCannotSteerTheTerminal(t *testing.T) {
	var out strings.Builder
	p := &Printer{w: &out, colour: true}
	p.Line(Bold("a\x1b[2J\rb"), Plain("\u009b\xff\té\n"))
	if want := "\x1b[1ma␛[2J␍b\x1b[0m��\té\n\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
