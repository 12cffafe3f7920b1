package mcp

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

// holds reports whether a database has just these sources.
func holds(t *testing.T, engine *host.Engine, want ...string) bool {
	list, err := engine.List(t.Context(), host.ListRequest{})
	must(t, err)
	var got []string
	for _, doc := range list.Documents {
		got = append(got, doc.Source)
	}
	slices.Sort(got)
	return slices.Equal(got, want)
}

func TestServerKeepsWhatToolsIngestedUpToDate(t *testing.T) {
	for name, opts := range map[string]Options{
		"no path": {},
		"a root":  {Ingest: host.IngestRequest{Paths: []string{"a"}}, Roots: []string{"b"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := enter(t, map[string]string{"a/.keep": "", "b/x.md": "oak", "b/y.md": "oak", "b/priv/z.md": "oak"})
			engine := open(t, host.Options{})
			comesToHold := func(t *testing.T, want ...string) {
				goal := fmt.Sprint("the database has ", want)
				testenv.Eventually(t, goal, func() bool { return holds(t, engine, want...) })
			}
			t.Run("while it runs", func(t *testing.T) {
				connect(t, dir, engine, opts, time.Minute).call("ingest", fields{"path": "b"})
				testenv.Write(t, "b/.anoleignore", "x.md")
				comesToHold(t, "b/priv/z.md", "b/y.md")
				testenv.Write(t, "b/new.md", "elm")
				comesToHold(t, "b/new.md", "b/priv/z.md", "b/y.md")
			})
			t.Run("when it starts", func(t *testing.T) {
				testenv.Write(t, "b/.anoleignore", "x.md\ny.md")
				opts.Ingest.Exclude = []string{"priv"}
				s := connect(t, dir, engine, opts, time.Minute)
				comesToHold(t, "b/new.md")
				if reply := s.call("ingest", fields{"path": "b/priv/z.md"}); reply["error"] != "OUTSIDE_ROOTS" {
					t.Errorf("an excluded file: %v", reply)
				}
			})
		})
	}
}
