package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// A pageStretch is what the page is sent of a document's text.
type pageStretch struct {
	Nodes []struct {
		pageNode
		LastPage int `json:"last_page"`
	}
	HasOriginal bool `json:"has_original"`
}

func getStretch(t *testing.T, url string) (stretch pageStretch, body string) {
	t.Helper()
	status, body := get(t, url)
	if status != http.StatusOK {
		t.Fatalf("%s: %d %s", url, status, body)
	}
	must(t, json.Unmarshal([]byte(body), &stretch))
	return stretch, body
}

// pdfOf returns a PDF with one line of text on each page.
func pdfOf(lines ...string) string {
	var pages, kids string
	for i, line := range lines {
		stream := fmt.Sprintf("BT /F 11 Tf 50 400 Td (%s) Tj ET", line)
		kids += fmt.Sprintf("%d 0 R ", 4+2*i)
		pages += fmt.Sprintf("%d 0 obj <</Type/Page/Parent 2 0 R/Contents %d 0 R>> endobj\n", 4+2*i, 5+2*i)
		pages += fmt.Sprintf("%d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", 5+2*i, len(stream), stream)
	}
	return fmt.Sprintf(`%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[%s]/Count %d/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>>> endobj
3 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj
%strailer <</Root 1 0 R>>
`, kids, len(lines), pages)
}

func TestPageReadsChunksThatCutRowsAndPages(t *testing.T) {
	t.Parallel()
	pages := []string{strings.Repeat("one ", 12), strings.Repeat("two ", 12), strings.Repeat("three ", 12)}
	w := newWorkspace(t, map[string]string{
		"table.md":  "| A | B |\n|---|---|\n| r1 a b c | d e f |\n| r2 a b c | d e f |\n| r3 a b c | d e f |\n",
		"sheet.csv": "A,B\nr1 a b c,d e f\nr2 a b c,d e f\nr3 a b c,d e f\n",
		"lease.pdf": pdfOf(pages...),
		"words.toml": `embedder.plugin = "none"
chunker = { plugin = "words", size = 7, overlap = 2 }`,
	})
	w.ingest(".", "--config", "words.toml")
	url := listen(t, w.command("ui")) + "api/"

	for _, name := range []string{"table.md", "sheet.csv"} {
		for cut := range 4 {
			route := fmt.Sprintf("%sstretch?doc=%s&id=%s", url, name, name)
			_, earlier := getStretch(t, fmt.Sprintf("%s&first=0&last=%d", route, cut))
			_, later := getStretch(t, fmt.Sprintf("%s&first=%d&last=99", route, cut+1))
			rows := regexp.MustCompile(`r\d`).FindAllString(earlier+later, -1)
			if !slices.Equal(rows, []string{"r1", "r2", "r3"}) || matches(`outline|backlinks`, later) {
				t.Errorf("%s, cut after chunk %d: %s%s", name, cut, earlier, later)
			}
		}
	}

	lease, body := getStretch(t, url+"document?doc=lease.pdf")
	for i, page := range pages {
		sections := 0
		for _, section := range lease.Nodes {
			isNamedForIt := section.Number <= i+1 && i+1 <= section.LastPage
			if isNamedForIt && strings.Contains(section.text(), strings.TrimSpace(page)) {
				sections++
			}
		}
		if sections != 1 {
			t.Errorf("page %d is not under its own number: %s", i+1, body)
		}
	}
}

func TestPageOffersOnlyAnOriginalThatItServes(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, map[string]string{"lease.pdf": pdfOf("No alpaca may be kept in the flat, or in the cellar.")})
	w.ingest(".", "--embedder", "none")
	url := listen(t, w.command("ui")) + "api/"
	check := func(want bool) {
		t.Helper()
		lease, _ := getStretch(t, url+"document?doc=lease.pdf")
		_, hits := post(url+"search?q=alpaca", "")
		status, _ := get(t, url+"original?doc=lease.pdf")
		isOnCard := strings.Contains(hits, `"has_original":true`)
		if lease.HasOriginal != want || isOnCard != want || (status == http.StatusOK) != want {
			t.Errorf("want %v: the reader has %v, the file has status %d, and the hits are %s",
				want, lease.HasOriginal, status, hits)
		}
	}
	check(true)
	w.write("redact.toml", "[[transformers]]\nplugin = \"redact\"\n")
	w.ingest("lease.pdf", "--config", "redact.toml")
	check(false)
}

func TestPageResolvesFarReferences(t *testing.T) {
	t.Parallel()
	filler := strings.Repeat("## Part\n\n"+strings.Repeat("Nothing much happens here. ", 30)+"\n\n", 200)
	w := newWorkspace(t, map[string]string{
		"book.md": "[Early]: https://example.org/early\n\n````\n```\n[late]: https://example.org/code\n````\n\n" +
			filler + "## Middle\n\nSee [early], [this][late] and a note.[^n]\n\n" + filler +
			"[late]:\n  https://example.org/late\n\n[^n]: Far away.\n",
	})
	w.ingest(".", "--embedder", "none")
	_, body := getStretch(t, listen(t, w.command("ui"))+"api/document?doc=book.md&heading=middle")
	if !matches(`example.org/early.*example.org/late.*"tag":"sup"`, body) || matches(`Far away|"hr"`, body) {
		t.Errorf("got %s", regexp.MustCompile(`See .{0,600}`).FindString(body))
	}
}

func TestPageShowsEachHitOnceAndNoAdviceForAssistants(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	for n := range 40 {
		w.write(fmt.Sprintf("%c/%d.md", 'a'+n%2, n), fmt.Sprintf("The mill has %d sacks.", n))
	}
	w.ingest("a", "--db", "a.anole", "--embedder", "none")
	w.ingest("b", "--db", "b.anole", "--embedder", "none")

	for notes, args := range map[int][]string{20: {"--db", "a.anole"}, 40: {"--db", "a.anole", "--db", "b.anole"}} {
		url := listen(t, w.command(append([]string{"ui"}, args...)...)) + "api/search?"
		_, body := post(url+"q=mill&more=50", "")
		cited := regexp.MustCompile(`"citation":"[^"]*"`).FindAllString(body, -1)
		if len(cited) != notes || len(slices.Compact(slices.Sorted(slices.Values(cited)))) != notes {
			t.Errorf("%q: want each of %d notes once, and got %q", args, notes, cited)
		}
		_, body = post(url+"q=the", "")
		if !strings.Contains(body, `"warnings":[]`) || !strings.Contains(body, `"cards":[]`) {
			t.Errorf("%q: %s", args, body)
		}
	}
}

func TestPageReranksOnceAndNamesAMissingFolder(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	reranker := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		fmt.Fprint(w, `{"results": [{"index": 0, "relevance_score": 0.9}]}`)
	}))
	defer reranker.Close()
	w := newWorkspace(t, map[string]string{
		"notes/mill.md": "The mill grinds rye.",
		"anole.toml":    fmt.Sprintf("reranker = { plugin = 'remote', url = %q }", reranker.URL),
	})
	w.ingest("notes", "--config", "anole.toml", "--embedder", "none")
	url := listen(t, w.command("ui", "notes")) + "api/"

	_, body := post(url+"search?q=mill&reranker=remote", "")
	if calls.Load() != 1 || !strings.Contains(body, `"reranking_strategy":"remote"`) {
		t.Errorf("the reranker had %d calls: %s", calls.Load(), body)
	}
	must(t, os.RemoveAll(w.path("notes")))
	_, body = get(t, url+"status")
	if !matches(`"failure":"[^"]*notes cannot be read`, body) {
		t.Errorf("the status is %s", body)
	}
}
