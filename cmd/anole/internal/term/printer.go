// Package term writes output for people. A [Printer] writes lines, in colour where that is wanted, and never lets
// a document's control characters reach the terminal. A [Meter] shows progress.
package term

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	xterm "golang.org/x/term"
)

// Span is text in one style.
type Span struct{ text, style string }

//revive:disable:exported The names say it all.

func Plain(s string) Span  { return Span{s, ""} }
func Bold(s string) Span   { return Span{s, "1"} }
func Dim(s string) Span    { return Span{s, "2"} }
func Red(s string) Span    { return Span{s, "1;31"} }
func Green(s string) Span  { return Span{s, "32"} }
func Yellow(s string) Span { return Span{s, "33"} }
func Cyan(s string) Span   { return Span{s, "1;36"} }

//revive:enable:exported

// Printer writes lines to one stream, and remembers the first failure.
type Printer struct {
	w        io.Writer
	terminal bool
	colour   bool
	err      error
}

// New returns a printer that uses colour on a terminal, unless NO_COLOR is set.
func New(f *os.File) *Printer {
	terminal := isTerminal(f)
	return &Printer{w: f, terminal: terminal, colour: terminal && os.Getenv("NO_COLOR") == ""}
}

func isTerminal(f *os.File) bool { return xterm.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

// Terminal reports whether the stream is a terminal, so that a person is probably looking at it.
func (p *Printer) Terminal() bool { return p.terminal }

// Err returns the first error from a write.
func (p *Printer) Err() error { return p.err }

// Line writes spans and a newline.
func (p *Printer) Line(spans ...Span) {
	var b strings.Builder
	for _, s := range spans {
		b.WriteString(p.render(s))
	}
	b.WriteByte('\n')
	_, err := io.WriteString(p.w, b.String())
	p.err = cmp.Or(p.err, err)
}

// Indented writes each line of a text after a margin. The text may have millions of lines, so it is buffered.
func (p *Printer) Indented(margin Span, text string) {
	out := bufio.NewWriterSize(p.w, 64<<10)
	prefix := p.render(margin)
	// The errors of these writes are ignored, because Flush returns the first of them.
	for line := range strings.Lines(Safe(text)) {
		_, _ = out.WriteString(prefix)
		_, _ = out.WriteString(strings.TrimSuffix(line, "\n"))
		_ = out.WriteByte('\n')
	}
	err := out.Flush()
	p.err = cmp.Or(p.err, err)
}

func (p *Printer) render(s Span) string {
	text := Safe(s.text)
	if !p.colour || s.style == "" || text == "" {
		return text
	}
	return "\x1b[" + s.style + "m" + text + "\x1b[0m"
}

// Safe makes visible the characters that could control a terminal: controls other
// than tab and newline, overrides of the text's direction, and bytes that are not UTF-8.
func Safe(s string) string {
	if isSafe(s) {
		return s
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r < ' ':
			return '␀' + r // Unicode has a picture for each of these, in the same order.
		case isControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, strings.ToValidUTF8(s, string(unicode.ReplacementChar)))
}

// isSafe is the fast path of [Safe], which would otherwise make a call for each character of a long text.
func isSafe(s string) bool {
	for _, r := range s {
		isPlain := r >= ' ' && r <= '~' || r == '\n' || r == '\t'
		if !isPlain && (isControl(r) || r == unicode.ReplacementChar) {
			return false
		}
	}
	return true
}

// isControl also counts the two characters that override the direction of text.
func isControl(r rune) bool { return unicode.IsControl(r) || r == '\u202d' || r == '\u202e' }

// JSON writes a value, with an escape for each character that [Safe] would not let through.
func (p *Printer) JSON(value any) error {
	var data bytes.Buffer
	enc := json.NewEncoder(&data)
	enc.SetEscapeHTML(false)
	if p.terminal {
		enc.SetIndent("", "  ")
	}
	if err := enc.Encode(value); err != nil {
		return err
	}
	out := bufio.NewWriter(p.w)
	for _, r := range data.String() {
		if r > ' ' && isControl(r) {
			fmt.Fprintf(out, `\u%04x`, r)
		} else {
			_, _ = out.WriteRune(r) // Flush reports any failure.
		}
	}
	return out.Flush()
}

// OneLine makes newlines visible, so that a name cannot pass for two lines of output.
func OneLine(s string) string { return strings.ReplaceAll(s, "\n", "␊") }
