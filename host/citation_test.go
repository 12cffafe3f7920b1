package host_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

// randomTopics have "oak" in every sentence, so that one search finds every chunk, and no sentence twice.
func randomTopics(random *rand.Rand) (all []topic) {
	for n := range 3 + random.IntN(3) {
		t := topic{heading: fmt.Sprintf("Topic%c", 'A'+n)}
		for range 1 + random.IntN(5) {
			var sentences []string
			// Some paragraphs are longer than a chunk, so that chunks share a line.
			for range []int{1, 4, 12, 70}[random.IntN(4)] {
				sentences = append(sentences, fmt.Sprintf("The oak has %d leaves.", random.Int32()))
			}
			t.paragraphs = append(t.paragraphs, strings.Join(sentences, " "))
		}
		all = append(all, t)
	}
	return all
}

func TestEveryCitationReadsBackToItsPassage(t *testing.T) {
	chunkers := []string{"structure", "recursive", "words", "structure"}
	for seed, chunker := range chunkers[:testenv.Size(1, len(chunkers))] {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		files := map[string]string{}
		for _, extension := range slices.Sorted(maps.Keys(formats)) {
			stem := []string{"plain", "my notes", "issue #4", "a#page=2"}[random.IntN(4)]
			files[stem+"."+extension] = formats[extension](randomTopics(random))
		}
		k := newKB(t, files)
		reply := k.ingest(settings{"embedder.plugin": "none", "chunker.plugin": chunker}, ".")
		k.expect(reply, counts{processed: len(formats)})
		for name := range files {
			k.checkCitations(name)
		}
	}
}

func (k *kb) checkCitations(name string) {
	whole := k.read(name).Text
	every := k.search(host.SearchRequest{Query: "oak", DocIDs: []string{name}, TopK: 1000}).Results
	joined := k.search(host.SearchRequest{Query: "oak", DocIDs: []string{name}, Brief: true, MinScore: 0.0001}).Results
	if len(every) == 0 || len(joined) == 0 {
		k.Fatalf("%s has %d hits, and %d in a brief reply", name, len(every), len(joined))
	}
	for _, hit := range slices.Concat(every, joined) {
		reply := k.read(hit.Citation)
		text := reply.Text
		if !strings.Contains(text, strings.TrimSpace(strings.TrimPrefix(hit.Text, reply.TableHeader))) {
			k.Errorf("%s reads as %.200q, and its hit is %.200q", hit.Citation, text, hit.Text)
		}
		// A line or a page may hold more than the passage, but a citation never stands for everything.
		if len(text) == len(whole) && len(hit.Text) < len(whole)/8 {
			k.Errorf("%s reads as the whole document", hit.Citation)
		}
	}
	outline, err := k.Read(k.Context(), host.ReadRequest{Source: name, Outline: true})
	must(k, err)
	for _, section := range outline.Outline {
		if text := k.read(section.Citation).Text; !strings.Contains(text, section.Heading) {
			k.Errorf("%s reads as %.200q, without its heading %q", section.Citation, text, section.Heading)
		}
	}
}

func TestOutlineLeadsToWholeSections(t *testing.T) {
	k := newKB(t, map[string]string{
		"a.md": "# Trees\n\n## Oak\n\nIt is hard.\n\n### Cork\n\nIt floats.\n\n## Elm\n\nIt bends.\n",
	})
	k.ingest(hashed, ".")
	reply, err := k.Read(t.Context(), host.ReadRequest{Source: "a.md", Outline: true})
	must(t, err)
	want := []host.Section{
		{Heading: "Trees", Level: 1, Citation: "a.md:1-13"}, {Heading: "Oak", Level: 2, Citation: "a.md:3-9"},
		{Heading: "Cork", Level: 3, Citation: "a.md:7-9"}, {Heading: "Elm", Level: 2, Citation: "a.md:11-13"},
	}
	if !slices.Equal(reply.Outline, want) || reply.Text != "" {
		t.Errorf("%+v", reply)
	}
	if text := k.read("a.md:7-9").Text; strings.TrimSpace(text) != "### Cork\n\nIt floats." {
		t.Errorf("%q", text)
	}
	_, err = k.Read(t.Context(), host.ReadRequest{Source: "a.md:90-95"})
	wantCode(t, err, "NOT_FOUND")
}

func TestPagesOfADocumentAddUpToIt(t *testing.T) {
	text := strings.Repeat("Él ve un roble 🌳 en el año.\n", 9000)
	k := newKB(t, map[string]string{"a.txt": text})
	k.ingest(keywordsOnly, ".")
	var pages strings.Builder
	req := host.ReadRequest{Source: "a.txt", MaxChars: 30_001}
	for {
		page, err := k.Read(t.Context(), req)
		must(t, err)
		pages.WriteString(page.Text)
		if page.NextOffset == 0 {
			break
		}
		req.Offset = page.NextOffset
	}
	if pages.String() != k.read("a.txt").Text {
		t.Errorf("the pages have %d bytes, and the file %d", pages.Len(), len(text))
	}
}
