package host_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/host"
)

func TestBriefReplyJoinsNeighboursAndFoldsCopies(t *testing.T) {
	var page strings.Builder
	for n := range 40 {
		fmt.Fprintf(&page, "The walrus of colony %d dives for clams.\n\n", n)
	}
	files := manyNotes(20)
	files["v1/walrus.md"] = page.String()
	files["v2/walrus.md"] = page.String()
	k := newKB(t, files)
	k.ingest(keywordsOnly, ".")

	reply := k.brief("walrus clams")
	if len(reply.Results) != 1 || len(reply.More) != 0 {
		t.Fatalf("%+v", reply)
	}
	hit := reply.Results[0]
	places := slices.Sorted(slices.Values(append(hit.Also, hit.Citation)))
	wantPlaces := []string{"v1/walrus.md:1-79", "v2/walrus.md:1-79"}
	if hit.Text != strings.TrimSpace(page.String()) || !slices.Equal(places, wantPlaces) {
		t.Errorf("%+v", hit)
	}
	if apart := k.search(host.SearchRequest{Query: "walrus clams", Brief: true, TopK: 10}); len(apart.Results) < 4 {
		t.Errorf("with top_k, hits were joined or folded: %+v", apart)
	}
}

func TestPassagesThatDifferInOneFigureStayApart(t *testing.T) {
	k := newKB(t, map[string]string{"2024.md": "The walrus fee is 10 euros.", "2025.md": "The walrus fee is 12 euros."})
	k.ingest(keywordsOnly, ".")
	if reply := k.brief("walrus fee"); len(reply.Results) != 2 {
		t.Errorf("%+v", reply)
	}
}

func TestBriefReplyListsWhatItDoesNotQuote(t *testing.T) {
	files := manyNotes(20)
	for n := range 15 {
		files[fmt.Sprintf("walrus%d.md", n)] = fmt.Sprintf("# Diving\n\nThe walrus dives %d times.", n)
	}
	k := newKB(t, files)
	k.ingest(keywordsOnly, ".")
	reply := k.brief("walrus")
	if len(reply.More) == 0 || len(reply.Results)+len(reply.More) != 10 {
		t.Fatalf("%+v", reply)
	}
	for _, mention := range reply.More {
		text := k.read(mention.Citation).Text
		if !strings.Contains(text, "walrus") || !slices.Equal(mention.Headings, []string{"Diving"}) {
			t.Errorf("%+v", mention)
		}
	}
}

func TestNothingRelevantGivesAdvice(t *testing.T) {
	k := newKB(t, map[string]string{"a.md": "The oak is what it is.", "b.md": "The elm is in the field."})
	k.ingest(hashed, ".")
	k.wantIDs(host.SearchRequest{Query: "what is it", Mode: "vector", Brief: true})
	for query, advice := range map[string]string{
		"kjhgfd qwerpo": "try other words",
		"the":           "common words",
		"what is it":    "common words",
	} {
		reply := k.brief(query)
		wantWarning(t, reply.Warnings, advice)
		if len(reply.Results)+len(reply.More) > 0 {
			t.Errorf("%q: %+v", query, reply)
		}
	}
}

func TestTypoIsNamed(t *testing.T) {
	k := newKB(t, map[string]string{"a.md": "Hypotension is low pressure.", "b.md": "An oak."})
	k.ingest(keywordsOnly, ".")
	reply := k.search(host.SearchRequest{Query: "hypertension"})
	if !slices.Equal(reply.Corrections, []host.Correction{{Word: "hypertension", Replacement: "hypotension"}}) {
		t.Errorf("%+v", reply)
	}
}

func TestDatesFilterAndSort(t *testing.T) {
	k := newKB(t, map[string]string{
		"old.md":        "---\ndate: 2024-02-01\n---\nThe walrus, the walrus.",
		"2025-06-30.md": "A walrus came.",
		"new.md":        "---\ndate: 2025-07-01\ntags: [sea]\n---\nA walrus left.",
		"other.md":      "---\ndate: 2026-01-01\n---\nAn oak.",
	})
	k.ingest(keywordsOnly, ".")
	reply := k.wantIDs(host.SearchRequest{Query: "walrus", Sort: "date"}, "new.md", "2025-06-30.md", "old.md")
	if date := reply.Results[1].Document.Date; date != "2025-06-30" {
		t.Error(date)
	}
	k.wantIDs(host.SearchRequest{Query: "walrus", After: "2025-06-30", Before: "2025-06-30"}, "2025-06-30.md")
	k.wantIDs(host.SearchRequest{Query: "walrus", After: "2025", ExcludeSource: "2025*"}, "new.md")
	reply = k.wantIDs(host.SearchRequest{Query: "walrus", After: "2030-01-01"})
	wantWarning(t, reply.Warnings, "2024-02-01 to 2026-01-01")
	_, err := k.Search(t.Context(), host.SearchRequest{Query: "walrus", After: "someday"})
	wantCode(t, err, "INVALID_ARGUMENT")

	listed := k.listAll(host.ListRequest{Sort: "date", Before: "2025-12-31", Limit: 2})
	if !slices.Equal(listed, []string{"new.md", "2025-06-30.md", "old.md"}) {
		t.Error(listed)
	}
}

func TestSimilarToLeavesOutItsOwnDocument(t *testing.T) {
	for _, s := range []settings{hashed, keywordsOnly} {
		k := newKB(t, map[string]string{
			"a.md": "walrus tusks clams",
			"b.md": "walrus tusks ice",
			"c.md": "oak bark acorn",
		})
		k.ingest(s, ".")
		for _, example := range []string{"a.md", "a.md:1-1"} {
			k.wantIDs(host.SearchRequest{SimilarTo: example, Brief: true}, "b.md")
		}
		k.wantIDs(host.SearchRequest{SimilarTo: "c.md", Brief: true})
	}
}

// A filter need not be exact in its letter case or its path. One that admits nothing says what there is.
func TestFiltersAreReadAsMeant(t *testing.T) {
	word := formats["docx"]([]topic{{"Plan", []string{"walrus"}}})
	k := newKB(t, map[string]string{"all/docs/notes/a.md": "walrus", "all/docs/B.TXT": "walrus", "all/c.docx": word})
	k.ingest(keywordsOnly, ".")
	for source, want := range map[string]string{
		"notes": "all/docs/notes/a.md", "docs/notes/**": "all/docs/notes/a.md", "Notes/": "all/docs/notes/a.md",
		"*.txt": "all/docs/B.TXT", "*.DOCX": "all/c.docx",
	} {
		k.wantIDs(host.SearchRequest{Query: "walrus", Source: source}, want)
	}
	k.wantIDs(host.SearchRequest{Query: "walrus", ExcludeSource: "docs"}, "all/c.docx")
	k.wantIDs(host.SearchRequest{Query: "walrus", ContentType: "Word"}, "all/c.docx")
	k.wantIDs(host.SearchRequest{Query: "walrus", ContentType: "markdown"}, "all/docs/notes/a.md")
	wantWarning(t, k.wantIDs(host.SearchRequest{Query: "walrus", Source: "nowhere"}).Warnings, "all/docs/")
	wantWarning(t, k.wantIDs(host.SearchRequest{Query: "walrus", ContentType: "film"}).Warnings, "docx, text")
}

func TestUnreadFilesAreNamedUnlessPrivate(t *testing.T) {
	needsFolder(t)
	k := newKB(t, map[string]string{
		"n/a.md":                 "An oak.",
		"n/budget 2025.docx":     "PK\x03\x04 cut short",
		"n/budget.numbers":       "\x00",
		"n/holiday.numbers":      "\x00",
		"n/.budget.numbers":      "\x00",
		"n/budget-draft.numbers": "\x00",
		"n/budget.pem":           "key",
		"n/.gitignore":           "*-draft.*\n",
		"private/budget.numbers": "\x00",
	})
	k.ingest(keywordsOnly, "n", "private")
	assistant := k.served("n").assistant()
	var named []string
	for _, file := range assistant.brief("what is the budget").Unread {
		named = append(named, file.Source)
	}
	slices.Sort(named)
	if !slices.Equal(named, []string{"n/budget 2025.docx", "n/budget.numbers"}) {
		t.Error(named)
	}
	for name, reason := range map[string]string{"n/budget.numbers": "no loader", "n/budget-draft.numbers": "ignored"} {
		_, err := assistant.Read(t.Context(), host.ReadRequest{Source: name})
		if err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: %v", name, err)
		}
	}

	all, err := k.Unread(t.Context())
	must(t, err)
	isDraft := func(f host.UnreadFile) bool { return f.Source == "n/budget-draft.numbers" && f.Remedy != "" }
	if !slices.ContainsFunc(all, isDraft) {
		t.Errorf("%+v", all)
	}
	if _, err := assistant.Unread(t.Context()); err == nil {
		t.Error("an assistant can list the skipped files")
	}
}
