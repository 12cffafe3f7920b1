package web

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/web/internal/render"
	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/snippet"
	"github.com/anole/anole/sdk"
)

const (
	// The reader opens with so many chunks before and after the place that it shows.
	chunksBefore = 20
	chunksAfter  = 40
	// maxChunks bounds one reply. A reader who has gone on for longer gets the last ones after a reload.
	maxChunks = 1000
	// maxOutline is the most entries in an outline. A longer one loses its deepest levels.
	maxOutline = 2000
)

// document is a stretch of a document for the reader.
type document struct {
	// ReadReply has all but the text: the title, the metadata, the outline and the links.
	*host.ReadReply
	Nodes []*render.Node `json:"nodes"`
	// Headings are those above the passage, or the path of its symbol.
	Headings []string `json:"headings,omitempty"`
	// First and Last are the chunks that Nodes has.
	First int `json:"first"`
	Last  int `json:"last"`
	// HasChanged is true if the passage that the address names is no longer there.
	HasChanged bool `json:"has_changed"`
}

func (a *api) document(r *http.Request) (*document, error) {
	ctx := r.Context()
	query := r.URL.Query()
	engine, err := a.engine(query.Get("db"))
	if err != nil {
		return nil, err
	}
	described, err := engine.Read(ctx, host.ReadRequest{Source: query.Get("doc"), Outline: true})
	if err != nil {
		return nil, err
	}

	req := host.ExcerptRequest{Source: query.Get("doc"), Focus: query.Get("at"), Choose: chunksToShow(r)}
	if query.Has("chunks") {
		req.Source = described.DocID + "#chunk=" + query.Get("chunks")
	}
	if query.Has("heading") {
		req.Focus = citationOfHeading(described.Outline, query.Get("heading"))
	}
	excerpt, err := engine.Excerpt(ctx, req)
	hasChanged := fault.Is(err, fault.NotFound) ||
		err == nil && query.Has("sum") && query.Get("sum") != checksum(excerpt.PassageText)
	if hasChanged {
		req.Source = described.DocID
		excerpt, err = withoutPassage(r, engine, req)
	}
	if err != nil {
		return nil, err
	}

	described.Citation = excerpt.Citation
	described.Outline = shorten(described.Outline)
	reply := &document{
		ReadReply:  described,
		Nodes:      render.Excerpt(excerpt, matchesInPassage(excerpt, query.Get("q"))),
		Headings:   excerpt.Headings,
		First:      excerpt.First,
		Last:       excerpt.First + len(excerpt.Chunks) - 1,
		HasChanged: hasChanged,
	}
	return reply, resolveLinks(ctx, engine, described.Document, reply.Nodes)
}

// withoutPassage reads a document whose passage is gone. It stays at the focus or else where the passage was, so that
// an edit does not send the reader back to the start.
func withoutPassage(r *http.Request, engine *host.Engine, req host.ExcerptRequest) (*host.Excerpt, error) {
	if req.Focus != "" {
		excerpt, err := engine.Excerpt(r.Context(), req)
		if !fault.Is(err, fault.NotFound) {
			return excerpt, err
		}
	}
	first, _, _ := strings.Cut(r.URL.Query().Get("chunks"), "-")
	former, _ := strconv.Atoi(first) // Without a number, it is the start.
	return engine.Excerpt(r.Context(), host.ExcerptRequest{
		Source: req.Source,
		Choose: func(int, int) (int, int) { return req.Choose(former, former) },
	})
}

// chunksToShow returns those that the request names, or else those around the place to show.
func chunksToShow(r *http.Request) func(first, last int) (int, int) {
	return func(first, _ int) (int, int) {
		if !r.URL.Query().Has("last") {
			return first - chunksBefore, first + chunksAfter
		}
		last := number(r, "last")
		return max(number(r, "first"), last-maxChunks), last
	}
}

// citationOfHeading finds the section that a link's fragment means. Tools differ in how they make a fragment of a
// heading, so only letters and digits are compared. The second heading "Examples" is #examples-1, as on GitHub.
func citationOfHeading(outline []host.Section, fragment string) string {
	letters := func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}
	wanted := strings.Map(letters, fragment)
	earlier := map[string]int{}
	for _, section := range outline {
		heading := strings.Map(letters, section.Heading)
		name := heading
		if earlier[heading] > 0 {
			name += strconv.Itoa(earlier[heading])
		}
		earlier[heading]++
		if name == wanted {
			return section.Citation
		}
	}
	return ""
}

// shorten drops the deepest levels of an outline that is too long. If one level is still too long, it keeps entries
// at even steps, so that they lead through the whole document.
func shorten(outline []host.Section) []host.Section {
	for len(outline) > maxOutline {
		byLevel := func(a, b host.Section) int { return a.Level - b.Level }
		deepest := slices.MaxFunc(outline, byLevel).Level
		upper := slices.DeleteFunc(slices.Clone(outline), func(s host.Section) bool { return s.Level == deepest })
		if len(upper) < maxOutline/10 {
			return everyNth(outline, len(outline)/maxOutline+1)
		}
		outline = upper
	}
	return outline
}

func everyNth(outline []host.Section, n int) []host.Section {
	var sections []host.Section
	for run := range slices.Chunk(outline, n) {
		sections = append(sections, run[0])
	}
	return sections
}

// matchesInPassage returns where the passage has the words of a query.
func matchesInPassage(excerpt *host.Excerpt, query string) []sdk.Range {
	if query == "" || excerpt.PassageText == "" {
		return nil
	}
	reading := corpus.Reading{Languages: []string{analysis.Detect(excerpt.PassageText).Name()}}
	matches := snippet.New(query, reading).Find(excerpt.PassageText, cardBytes).Matches
	return shifted(matches, excerpt.Passage.Start, 0)
}
