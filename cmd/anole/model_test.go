package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

const (
	miniLM       = "sentence-transformers/all-MiniLM-L6-v2"
	crossEncoder = "cross-encoder/ms-marco-MiniLM-L6-v2"

	// question is answered in the sample corpus, by answerFile.
	question   = "how do I rotate the keys?"
	answerFile = "docs/operations/secrets.md"
)

// checkAnswer expects a hybrid search without warnings, whose best hit is in answerFile.
func checkAnswer(t *testing.T, found host.SearchReply) {
	t.Helper()
	if found.SearchMode != "hybrid" || len(found.Warnings) > 0 || firstHit(found).Document.Source != answerFile {
		t.Fatalf("%+v", found)
	}
}

func TestSearchWithTheRealModel(t *testing.T) {
	t.Parallel()
	needModel(t)
	w := sampleWorkspace(t)
	long := strings.Repeat("Quarterly figures are filed by the accounts office. ", 120) +
		strings.Repeat("A kitten is asleep on the windowsill. ", 25) + "It purrs."
	w.write("docs/long.txt", long)

	found := w.search(question, "docs")
	checkAnswer(t, found)
	if hit := firstHit(found); hit.Headings[1] != "Rotating the signing keys" || hit.Score < 0.5 {
		t.Errorf("%+v", hit)
	}
	if found := w.search("zxqv blorf wug"); len(found.Results)+len(found.More) > 0 {
		t.Errorf("nonsense finds %+v", found)
	}

	// The long text is now one chunk of several windows. Only the last has the answer, and no word of the query.
	w.configure("chunker.plugin=words", "chunker.size=5000")
	hit := firstHit(w.search("napping cat", "docs/long.txt", "-k=1", "--search-mode=vector"))
	if hit.Text != long {
		t.Errorf("the end of a long chunk was not found: %+v", hit)
	}
}

func TestBuildWithoutCgoSearchesByMeaning(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, "it compiles the program again")
	needModel(t)
	// These are the settings of the test in cmd/release, so the two share what they compile.
	pure := filepath.Join(t.TempDir(), "anole")
	must(t, goBuild([]string{"CGO_ENABLED=0"}, "-trimpath", "-o", pure, "."))
	w := sampleWorkspace(t)
	// With no PATH there is no pip and no npm, and the new cache has no ONNX Runtime.
	w.setenv("PATH", "")
	w.setenv("ANOLE_CACHE", t.TempDir())
	checkAnswer(t, reply[host.SearchReply](t, w.program(pure, "search", question, "docs")))
}
