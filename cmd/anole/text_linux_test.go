package main

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/testenv"
)

// Text from a file, its name or a setting never reaches the terminal as a command to that terminal.
func TestNoCommandPassesOnAControlCharacter(t *testing.T) {
	t.Parallel()
	// These would set the window's title, clear the screen and reverse the text.
	const escapes = "\x1b]0;x\a\x1b[2J\u009b\x7f\u202e"
	const controlCharacters = "\x1b\a\r\u009b\x7f\u202e"
	const name = "oak" + escapes + "\r\xff.md"
	w := newWorkspace(t, map[string]string{
		name: "---\ntag: \"\\e[2J\\u009b\"\n---\n# The oak " + escapes + "\n\nIt grows. " +
			strings.Repeat("Slowly and well. ", 60) + escapes,
		escapes + ".pdf":   escapes,
		"a." + escapes[:4]: "x",
	})
	w.configure(quickSettings...)
	for _, args := range [][]string{
		{"ingest", "."},
		{"search", "oak", "--explain"},
		{"search", escapes},
		{"read", name},
		{"read", name, "--chunk=0"},
		{"read", "no" + escapes},
		{"list"},
		{"stats"},
		{"config", "set", "description=" + escapes},
		{"config", "show"},
		{"plugin", "run", "markdown", name},
		{"doctor"},
		{"rebuild", "--verbose"},
		{"export", escapes},
		{"ingest", name},
		{"stats"},
		{"delete", name},
	} {
		for _, form := range []string{"--json=false", "--json"} {
			data, _ := w.command(append(args, form)...).CombinedOutput() // Errors must be clean too.
			out := string(data)
			hasRun := out != "" && !strings.Contains(out, "--help")
			if !hasRun || !utf8.ValidString(out) || strings.ContainsAny(out, controlCharacters) {
				t.Errorf("%q %s wrote %q", args, form, out)
			}
		}
	}
}

// A file of too many chunks, too long a query and too much metadata are each refused with their reason.
func TestLimitsAreRefused(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, "it makes a million chunks")
	w := newWorkspace(t, map[string]string{"good.md": "oak", "words.txt": strings.Repeat("a ", corpus.MaxChunks+1)})
	w.configure("embedder.plugin=none", "loaders.text.runtime=process",
		"chunker.plugin=words", "chunker.size=1", "chunker.overlap=0", "chunker.runtime=process")
	var r host.IngestReply
	attempt(t, w.command("ingest", "."), &r)
	if r.Documents != 1 || len(r.Errors) != 1 || !strings.Contains(r.Errors[0].Reason, "1000000 chunks") {
		t.Errorf("%+v", r)
	}
	w.failsWith(fault.LimitExceeded, "search", strings.Repeat("a ", 9000))
	w.failsWith(fault.LimitExceeded, "ingest", "good.md", "--meta", "k="+strings.Repeat("a", 17000))
}
