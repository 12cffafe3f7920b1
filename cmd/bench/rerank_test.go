package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

func TestRerankSuiteHasPagesAndQueries(t *testing.T) {
	const headingsPerPage = 100
	files := map[string]string{"powershell-docs/.done": ""}
	for _, folder := range fullWorkload.folders {
		var text strings.Builder
		for i := range headingsPerPage {
			fmt.Fprintf(&text, "## Topic number %d of %s\n", i, folder)
		}
		files["powershell-docs/powershell/docs-conceptual/"+folder+"/page.md"] = text.String()
	}

	r := newRerankRun(&bench{cache: testenv.Folder(t, files)})
	testenv.Must(t, r.copyPages(t.Context()))
	queries, err := r.queries()
	testenv.Must(t, err)
	want := headingsPerPage * len(fullWorkload.folders)
	if len(queries) != want {
		t.Errorf("got %d queries, want %d", len(queries), want)
	}
}
