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

func TestNoCommandPassesOnAControlCharacter(t *testing.T) {
	const steer = "\x1b]0;x\a\x1b[2J\u009b\x7f\u202e"
	name := "oak" + steer + "\r\xff.md"
	dir := testenv.Folder(t, map[string]string{
		name:           "---\ntag: \"\\e[2J\\u009b\"\n---\n# The oak " + steer + "\n\nIt grows. " + strings.Repeat("Slowly and well. ", 60) + steer,
		steer + ".pdf": steer, "a." + steer[:4]: "x",
	})
	for _, args := range [][]string{
		{"ingest", ".", "--embedder=hash"}, {"search", "oak", "--explain"}, {"search", steer}, {"read", name}, {"read", name, "--chunk=0"}, {"read", "no" + steer},
		{"list"}, {"stats"}, {"config", "set", "description=" + steer}, {"config", "show"}, {"plugin", "run", "markdown", name}, {"doctor"},
		{"rebuild", "--verbose"}, {"export", steer}, {"ingest", name}, {"stats"}, {"delete", name},
	} {
		for _, form := range []string{"--json=false", "--json"} {
			out, _ := command(dir, append(args, form)...).CombinedOutput()
			if len(out) == 0 || strings.Contains(string(out), "--help") || !utf8.Valid(out) || strings.ContainsAny(string(out), "\x1b\a\r\u009b\x7f\u202e") {
				t.Errorf("%q %s wrote %q", args, form, out)
			}
		}
	}
}

func TestLimitsAreRefused(t *testing.T) {
	dir := testenv.Folder(t, map[string]string{
		"good.md": "oak", "words.txt": strings.Repeat("a ", corpus.MaxChunks+1),
	})
	reply[any](t, command(dir, "config", "set", "embedder.plugin=none", "chunker.plugin=words", "chunker.size=1", "chunker.overlap=0"))
	var r host.IngestReply
	if attempt(t, command(dir, "ingest", "."), &r); r.Documents != 1 || len(r.Errors) != 1 || !strings.Contains(r.Errors[0].Reason, "1000000 chunks") {
		t.Errorf("%+v", r)
	}
	for _, args := range [][]string{{"search", strings.Repeat("a ", 9000)}, {"ingest", "good.md", "--meta", "k=" + strings.Repeat("a", 17000)}} {
		if e := attempt(t, command(dir, args...), nil); e.Code != fault.LimitExceeded {
			t.Errorf("%s: %+v", args[0], e)
		}
	}
}
