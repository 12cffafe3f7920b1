package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/testenv"
)

// unpackExport returns the records of an export, which follow its first line and are compressed.
func unpackExport(t *testing.T, export string) string {
	_, packed, _ := strings.Cut(export, "\n")
	decoder, err := zstd.NewReader(nil)
	must(t, err)
	defer decoder.Close()
	records, err := decoder.DecodeAll([]byte(packed), nil)
	must(t, err)
	return string(records)
}

func TestTeammateImportsAndFindsTheSame(t *testing.T) {
	t.Parallel()
	n := indexedNotebook(newWorkspace(t, nil), 40)
	deleted, edited := n.pick(), n.pick()
	before := maps.Clone(n.texts)
	n.rewrite(edited)
	n.sync()
	n.run("delete", deleted)
	file := n.path("kb.anole")
	n.run("export", file)

	export := testenv.Read(t, file)
	records := unpackExport(t, export)
	has := func(text string) bool { return strings.Contains(records, lastWord(text)) }
	if has(before[deleted]) || has(before[edited]) || !has(n.texts[edited]) {
		t.Error("the export has deleted text, or lacks the present one")
	}

	teammate := newWorkspace(t, map[string]string{
		"cut":   export[:len(export)-9],
		"newer": strings.Replace(export, "export 1", "export 2", 1),
		"other": "# Notes",
	})
	teammate.failsWith(fault.InvalidArgument, "import", "cut")
	teammate.failsWith(fault.DatabaseVersion, "import", "newer")
	teammate.failsWith(fault.InvalidArgument, "import", "other")
	teammate.failsWith(fault.NotFound, "import", "absent")
	if teammate.exists(".anole") {
		t.Error("a refused import left a database")
	}

	teammate.run("import", file)
	checkSame(t, readDatabase(t, teammate.path(".anole")), n.stored())
	hits := func(w *workspace) (found []string) {
		for _, hit := range w.search("moss fern rain", "-k=10", "--search-mode=vector").Results {
			found = append(found, fmt.Sprint(hit.Document.ID, hit.Citation))
		}
		return found
	}
	got, want := hits(teammate), hits(n.workspace)
	if len(got) == 0 || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}

	// Neither a database nor a file is replaced unasked.
	teammate.fails("already holds", "import", file)
	teammate.fails("not an export", "export", "other")
}

func TestExportDuringAnIngest(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, isAStressTest)
	n := indexedNotebook(newWorkspace(t, nil), 10)
	n.add(1500)
	writer := n.start("sync")
	testenv.Eventually(t, "it is at work", func() bool { return n.stats().TotalDocuments > 10 })
	n.run("export", "kb.anole")
	must(t, writer.Wait())

	n.run("import", "kb.anole", "--db=.copy")
	for source, doc := range readDatabase(t, n.path(".copy")) {
		if doc.Text != n.texts[source] {
			t.Fatalf("%s is %q", source, doc.Text)
		}
	}
}
