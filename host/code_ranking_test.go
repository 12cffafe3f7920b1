package host_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/host"
)

// repositoryFiles returns a small project in which every name is used far more often than it is defined.
func repositoryFiles() map[string]string {
	files := map[string]string{
		"db/tx.go":    "package db\n\n// Commit makes the changes last.\nfunc (t *Tx) Commit() error { return nil }\n",
		"db/group.go": "package db\n\nfunc (b *Batch) Commit() error { return nil }\n",
		"db/inner.go": "package db\n\nfunc (t *Tx) commit() {}\n",
		"db/meta.go":  "package db\n\nfunc getPageSizeFromSecondMeta() int { return 4096 }\n",
		"db/make.go":  "package db\n\nfunc New() *Tx { return nil }\n",
		"web/make.go": "package web\n\nfunc New() *Server { return nil }\n",
		"py/a.py":     "def render_page():\n    pass\n",
		"py/b.py":     "def _render_page():\n    pass\n",
		"py/c.py":     "def g():\n    pass\n",
		"py/d.py":     "def when():\n    pass\n",
		"rb/cart.rb":  "class Cart\n  def empty?\n    true\n  end\nend\n",
		"README.md":   "# Commit\n\nCall `Commit` to commit. See Tx.Commit, FromSecondMeta, render_page and g.\n",
		"db/tx_test.go": "package db\n\n// Commit stands in for Tx.Commit, so that a commit commits nothing.\n" +
			"func (t *Tx) Commit() error { return t.Commit() }\n",
	}
	const uses = "\ttx.Commit(); tx.commit(); db.New(); web.New(); g(); when(); render_page(); _render_page()\n" +
		"\tgetPageSizeFromSecondMeta(); cart.empty(); createstores()\n"
	var text strings.Builder
	for i := range 150 {
		fmt.Fprintf(&text, "func use%d() {\n%s}\n\n", i, strings.Repeat(uses, 8))
	}
	files["app/uses.go"] = "package app\n\n" + text.String()
	files["js/index.js"] = "export function create_store() {}\n"
	files["kt/Shop.kt"] = "// Nobody wants a fun checkOut.\nval a = checkOut(checkOut(1))\n"
	files["kt/Till.kt"] = "internal suspend fun checkOut(items: Int) = items * price + tax - discount\n"
	return files
}

func TestANamesDefinitionComesFirst(t *testing.T) {
	k := newKB(t, repositoryFiles())
	k.ingest(hashed, ".")
	for query, want := range map[string]string{
		"Tx.Commit":                   "db/tx.go",
		"(*Tx).Commit":                "db/tx.go",
		"func (t *Tx) Commit()":       "db/tx.go",
		"where is Tx.Commit defined?": "db/tx.go",
		"Tx::commit":                  "db/inner.go",
		"batch.commit()":              "db/group.go",
		"Cart#empty?":                 "rb/cart.rb",
		"class Cart":                  "rb/cart.rb",
		"the Cart class":              "rb/cart.rb",
		"db.New":                      "db/make.go",
		"web.New":                     "web/make.go",
		"FromSecondMeta":              "db/meta.go",
		"from_second_meta":            "db/meta.go",
		"render_page":                 "py/a.py",
		"_render_page":                "py/b.py",
		"createstore":                 "js/index.js",
		"g":                           "py/c.py",
		"when":                        "py/d.py",
		"checkOut":                    "kt/Till.kt",
		"def when":                    "py/d.py",
	} {
		for _, mode := range []string{"hybrid", "fulltext"} {
			reply := k.search(host.SearchRequest{Query: query, Mode: mode, Brief: true, Explain: true})
			if got := ids(reply); len(got) == 0 || got[0] != want || reply.Results[0].Explain["definition"] == 0 {
				t.Errorf("%s: %q quotes %q, want the definition in %s first", mode, query, got, want)
			}
			if len(reply.Corrections)+len(reply.Warnings) > 0 {
				t.Errorf("%s: %q has corrections %v and warnings %q", mode, query, reply.Corrections, reply.Warnings)
			}
		}
	}

	t.Run("its uses follow", func(t *testing.T) {
		got := ids(k.search(host.SearchRequest{Query: "RenderPage", Mode: "fulltext", TopK: 5}))
		if !slices.Contains(got[2:], "app/uses.go") {
			t.Errorf("got %q", got)
		}
	})
	t.Run("a question that mentions it", func(t *testing.T) {
		got := ids(k.search(host.SearchRequest{Query: "what does render_page do with the cart", Mode: "fulltext"}))
		if !slices.Contains(got, "py/a.py") {
			t.Errorf("got %q", got)
		}
	})
	t.Run("a reranker leaves it there", func(t *testing.T) {
		reply := k.search(host.SearchRequest{Query: "Tx.Commit", RerankStrategy: "longest"})
		if got := ids(reply); got[0] != "db/tx.go" || reply.RerankingStrategy != "longest" {
			t.Errorf("%s gives %q", reply.RerankingStrategy, got)
		}
	})
	t.Run("filters hold", func(t *testing.T) {
		onlyTests := []host.Filter{{Key: "role", Op: "=", Value: "test"}}
		got := ids(k.search(host.SearchRequest{Query: "Tx.Commit", Filters: onlyTests}))
		if !slices.Equal(slices.Compact(got), []string{"db/tx_test.go"}) {
			t.Errorf("got %q", got)
		}
	})
	t.Run("a quoted phrase is demanded", func(t *testing.T) {
		got := ids(k.search(host.SearchRequest{Query: `"web.New"`, Mode: "fulltext", Source: "web"}))
		if len(got) > 0 {
			t.Errorf("got %q", got)
		}
	})
	t.Run("more hits extend the ranking", func(t *testing.T) {
		var before []string
		for _, topK := range []int{3, 10, 70, 150} {
			var citations []string
			for _, r := range k.search(host.SearchRequest{Query: "commit the tx", TopK: topK}).Results {
				citations = append(citations, r.Citation)
			}
			if len(citations) != topK || !slices.Equal(citations[:len(before)], before) {
				t.Errorf("%d hits are %q, and fewer were %q", topK, citations, before)
			}
			before = citations
		}
	})
}

func TestADefinitionIsFoundAmongManyOfItsName(t *testing.T) {
	files := map[string]string{"z/real.go": "package z\n\nfunc setUp() {}\n\nfunc (w Wanted) String() string {}\n"}
	for i := range 80 {
		name := fmt.Sprintf("a/type%d_test.go", i)
		files[name] = fmt.Sprintf("package a\n\nfunc setUp() { setUp() }\n\nfunc (t T%d) String() string {}\n", i)
	}
	k := newKB(t, files)
	k.ingest(hashed, ".")
	for query, want := range map[string]string{
		"setUp": "z/real.go", "Wanted.String": "z/real.go", "T77.String": "a/type77_test.go",
	} {
		if got := ids(k.search(host.SearchRequest{Query: query})); got[0] != want {
			t.Errorf("%q gives %q, want %s first", query, got, want)
		}
	}
}

func TestAPrototypeFollowsItsBodyAndAnOverloadLeads(t *testing.T) {
	k := newKB(t, map[string]string{
		"join.h": "/* Joins two texts. */\nchar *join_texts(char *a, char *b);\n",
		"join.c": "char *join_texts(char *a, char *b) {\n  return strcat(a, b);\n}\n",
		"pad.ts": "/** Pads a text. */\nexport function padTo(a: string): string;\n\n" +
			"export function padTo(a: any) {\n  return a;\n}\n",
	})
	k.ingest(hashed, ".")
	k.wantIDs(host.SearchRequest{Query: "join_texts", TopK: 2}, "join.c", "join.h")
	if first := k.search(host.SearchRequest{Query: "padTo"}).Results[0]; !strings.Contains(first.Text, "Pads a text") {
		t.Errorf("got %q", first.Text)
	}
}

func TestTestsAndDocumentationGiveWayUnlessAskedFor(t *testing.T) {
	const subject = "An expired lease is renewed."
	const atLength = subject + " Each lease is."
	files := map[string]string{
		"pool/timer.go":     "package pool\n\n// " + subject + "\nfunc tick() {\n\tlock()\n\twait()\n}\n",
		"examples/first.go": "package main\n\n// " + atLength + "\nfunc main() {}\n",
		"docs/pool.md":      atLength,
		"CHANGELOG.md":      "2.1: " + atLength,
	}
	// These alone would fill the first hits.
	for i := range 80 {
		files[fmt.Sprintf("pool/case%d_test.go", i)] = fmt.Sprintf("package pool\n\n// %s\nvar n%d int\n", atLength, i)
	}
	for i := range 300 {
		files[fmt.Sprintf("other/%d.go", i)] = fmt.Sprintf("package other\n\nvar unrelated%d = lookUp(%d)\n", i, i)
	}
	k := newKB(t, files)
	k.ingest(keywordsOnly, ".")
	for query, want := range map[string]string{
		"where is an expired lease renewed":          "pool/timer.go",
		"tests in which an expired lease is renewed": "_test.go",
		"example of a renewed expired lease":         "examples/first.go",
		"how do I renew an expired lease":            "docs/pool.md",
		"changelog expired lease renewed":            "CHANGELOG.md",
	} {
		if got := ids(k.search(host.SearchRequest{Query: query, Brief: true})); !strings.HasSuffix(got[0], want) {
			t.Errorf("%q gives %q, want %s first", query, got, want)
		}
	}

	results := k.search(host.SearchRequest{Query: "expired lease renewed", Explain: true}).Results
	if results[0].Explain["role"] != 0 || results[1].Explain["role"] >= 0 {
		t.Errorf("the first hits are explained as %v and %v", results[0].Explain, results[1].Explain)
	}
}

func TestAReadmeGivesNoWayToUnrelatedCode(t *testing.T) {
	k := newKB(t, map[string]string{
		"README.md": "# Office\n\nVisitors may park behind the bakery on Sundays.\n",
		"town.md":   "# Town\n\nThe bakery is old, and visitors like it.\n",
		"tool.py":   "def main():\n    print(1)\n",
	})
	k.ingest(hashed, ".")
	r := k.search(host.SearchRequest{Query: "visitors park bakery Sundays", Explain: true}).Results[0]
	if r.Document.DocID != "README.md" || r.Explain["role"] != 0 {
		t.Errorf("%s is first, with %v", r.Citation, r.Explain)
	}
}

func TestAFilesNameCounts(t *testing.T) {
	k := newKB(t, map[string]string{
		"config.py": "def read(path):\n    # Loading may fail.\n    return parse(open(path))\n",
		"server.py": "def start():\n    # Loading takes a while, and loading may fail.\n    listen()\n",
	})
	k.ingest(hashed, ".")
	r := k.search(host.SearchRequest{Query: "configuration loading", Mode: "fulltext", Explain: true}).Results[0]
	if r.Document.DocID != "config.py" || r.Explain["file_name"] <= 0 {
		t.Errorf("%s is first, with %v", r.Citation, r.Explain)
	}
}

func TestAPlainWordDoesNotBuryNotes(t *testing.T) {
	k := newKB(t, map[string]string{
		"notes/march.md":    "# March\n\nWe agreed on the budget for the kitchen, and on much else besides.\n",
		"docs/laptop.md":    "# Laptop\n\nTo install the printer, hold its button.\n",
		"scripts/budget.py": "budget = 100\nprint(budget, budget * 12)\n",
		"scripts/setup.py":  "def install():\n    pass\n",
	})
	k.ingest(hashed, ".")
	for query, want := range map[string][]string{
		"budget":    {"notes/march.md", "scripts/budget.py"},
		"Budget":    {"notes/march.md", "scripts/budget.py"},
		"install":   {"docs/laptop.md", "scripts/setup.py"},
		"install()": {"scripts/setup.py", "docs/laptop.md"},
	} {
		for _, mode := range []string{"hybrid", "fulltext"} {
			got := ids(k.search(host.SearchRequest{Query: query, Mode: mode, Brief: true}))
			if !slices.Equal(got, want) {
				t.Errorf("%s: %q quotes %q, want %q", mode, query, got, want)
			}
		}
	}
}
