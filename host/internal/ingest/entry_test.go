package ingest

import (
	"errors"
	"slices"
	"testing"

	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
)

func TestADocumentFailsTheInnermostPartAroundIt(t *testing.T) {
	const wholeFile = -1
	for key, want := range map[string]int{
		"a.zip": 1, "a.zip#b.txt": 2, "a.zip#b.txt#2": 2, "a.zip#c.txt": 1, "a.zip2": wholeFile, "": wholeFile,
	} {
		e := new(entry)
		e.Item = &source.Item{Details: new(source.Details)}
		e.Record.Parts = []backend.Part{{}, {Key: "a.zip"}, {Key: "a.zip#b.txt"}}
		e.failDocument(key, errors.New("bad"))
		got := slices.IndexFunc(e.Record.Parts, func(part backend.Part) bool { return part.Problem == "bad" })
		if got != want || e.hasFailed() != (want == wholeFile) {
			t.Errorf("%q: part %d has failed, and the file's problem is %v", key, got, e.Record.Problem)
		}
	}
}
