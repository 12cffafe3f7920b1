package host_test

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

// The same documents rank alike in a folder, in a cluster, and in a folder again after a trip through the cluster.
func TestBackendsRankAlike(t *testing.T) {
	needsFolder(t)
	// The long text has some fifty chunks that are all alike. With many more, the backends break the ties among them
	// differently, and the mean length of the candidates' surroundings moves the scores.
	local := newKB(t, map[string]string{
		"docs/ja/東京.md": "# 東京\n\n東京都の天気は晴れです。京都は雨です。",
		"docs/code.md": "---\nteam: Ops\nyear: 2024\ntags: [db, pool]\n---\n" +
			"Set max_conn_idle below max_conn, as in DEC-0054-keys.md. C++ and a|b need 100% care.",
		"docs/long.txt": strings.Repeat("Die Bäume wachsen und die Blätter fallen über den Fluss.\n\n", 600) +
			"Das Ende ist ein Eichhörnchen.",
		"docs/a [1].txt": "An odd name for the keys.",
	})
	must(t, os.CopyFS(local.path("docs/sample"), os.DirFS("../examples/docs")))
	local.ingest(hashed, "docs")
	_, err := local.Export(t.Context(), local.path("there"))
	must(t, err)
	shared := openKB(t, local.dir, inCluster(t, local.dir))
	_, err = shared.Import(t.Context(), local.path("there"), false)
	must(t, err)
	shared.expect(shared.ingest(nil, "docs"), counts{unchanged: local.stats().TotalDocuments})
	_, err = shared.Export(t.Context(), local.path("back"))
	must(t, err)
	returned := openKB(t, local.dir, func(o *host.Options) { o.Database = local.path(".returned") })
	_, err = returned.Import(t.Context(), local.path("back"), false)
	must(t, err)

	for _, req := range variedSearches() {
		req.TopK = 3
		want := local.search(req)
		for name, other := range map[string]*kb{"the cluster": shared, "its export": returned} {
			got := other.search(req)
			if !slices.Equal(got.Warnings, want.Warnings) || !slices.EqualFunc(got.Results, want.Results, areAlike) {
				t.Errorf("%+v: %s gives %q %v, want %q %v", req, name, ids(got), scores(got), ids(want), scores(want))
			}
		}
	}
}

// variedSearches use each feature of queries and filters that a backend has to implement.
func variedSearches() (all []host.SearchRequest) {
	for _, query := range []string{
		"how do I rotate the keys?", "max_conn", "DEC-0054", "C++", "天気", "京都", "rotat the singing keys",
		"deploymnet", `"signing keys" days`, `"keys signing"`, "Eichhörnchen Baum", "contraseña", "who is on call",
		"a|b 100%",
	} {
		all = append(all, host.SearchRequest{Query: query, Mode: "fulltext"}, host.SearchRequest{Query: query})
	}
	for _, source := range []string{
		"docs/sample/operations", "*.txt", "docs/**/{api,secrets}.md", "code.md", "a [1].txt", "nowhere",
	} {
		all = append(all, host.SearchRequest{Query: "the signing keys", Source: source})
	}
	for _, filter := range []host.Filter{
		{Key: "team", Op: "=", Value: "ops"},
		{Key: "tags", Op: "!=", Value: "db"},
		{Key: "year", Op: ">=", Value: "2023.5"},
		{Key: "modified", Op: "<=", Value: "2001"},
	} {
		all = append(all, host.SearchRequest{Query: "the signing keys", Filters: []host.Filter{filter}})
	}
	return all
}

func areAlike(a, b host.Result) bool {
	isSamePassage := a.Text == b.Text && a.Snippet == b.Snippet && a.Document == b.Document
	// Among unrelated passages, rounding decides the order.
	isUnrelated := b.Score < 0.1
	return math.Abs(a.Score-b.Score) < 0.01 && (isSamePassage || isUnrelated)
}

func scores(reply *host.SearchReply) (all []float64) {
	for _, r := range reply.Results {
		all = append(all, r.Score)
	}
	return all
}

func TestMachinesPruneOnlyTheirOwnFiles(t *testing.T) {
	needsFolder(t)
	address := testenv.Cluster(t, t.TempDir())
	machine := func(files map[string]string) *kb {
		dir := testenv.Folder(t, files)
		t.Setenv("ANOLE_ROOT", dir)
		return openKB(t, dir, func(o *host.Options) { o.Database = address })
	}
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	a := machine(map[string]string{
		"docs/a.md":    "oak",
		"docs/gone.md": "oak",
		"docs/both.md": "elm",
		"docs/same.md": "yew",
	})
	b := machine(map[string]string{"docs/b.md": "oak", "docs/both.md": "ash", "docs/same.md": "yew"})
	req := a.request(hashed, "docs")
	req.Exclude = []string{"b.md"}
	a.run(req)
	r := b.ingest(nil, "docs")
	b.expect(r, counts{processed: 1, unchanged: 1, failed: 1})
	wantWarning(t, []string{r.Errors[0].Reason}, "another file under this name")
	a.remove("docs/gone.md")
	b.remove("docs/same.md")
	_, err := a.Export(t.Context(), a.path("all"))
	must(t, err)
	_, err = b.Import(t.Context(), a.path("all"), true)
	must(t, err)
	b.sync()
	b.rebuild()
	b.finds("oak yew", "docs/a.md", "docs/b.md", "docs/gone.md", "docs/same.md")
	a.finds("elm", "docs/both.md")
	a.finds("ash")
	a.sync()
	b.finds("oak elm", "docs/a.md", "docs/b.md", "docs/both.md")
	_, err = b.Delete(t.Context(), b.path("docs"))
	must(t, err)
	a.remove("docs/same.md")
	a.sync()
	b.finds("oak elm yew", "docs/a.md", "docs/both.md")
}

func TestSourcesInAClusterDoNotFollowTheWorkingFolder(t *testing.T) {
	needsFolder(t)
	k := newKB(t, map[string]string{"docs/a.md": "oak"})
	t.Setenv("ANOLE_DB", testenv.Cluster(t, k.dir))
	for _, wd := range []string{".", "docs"} {
		t.Chdir(k.path(wd))
		shared := openKB(t, k.dir, func(o *host.Options) { o.Database = "" })
		if r := shared.ingest(hashed, "docs"); r.Database != os.Getenv("ANOLE_DB") {
			t.Error(r.Database)
		}
		shared.finds("oak", "docs/a.md")
	}
}
