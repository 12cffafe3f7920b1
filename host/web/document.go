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

// document is what the reader opens with.
type document struct {
	// ReadReply has all but the text: the title, the metadata, the outline and the links.
	*host.ReadReply
	*stretch
}

// A stretch is a run of a document's chunks, laid out.
type stretch struct {
	Nodes []*render.Node `json:"nodes"`
	// First and Last are the chunks that Nodes has.
	First int `json:"first"`
	Last  int `json:"last"`
	// Passage is the citation of the passage that the address names, and Headings are those above it.
	Passage  string   `json:"passage,omitempty"`
	Headings []string `json:"headings,omitempty"`
	// HasChanged is true if that passage is no longer there.
	HasChanged  bool `json:"has_changed"`
	HasOriginal bool `json:"has_original"`
}

// read reads the document that the URL names, and also returns the engine of its database.
func (a *api) read(r *http.Request, req host.ReadRequest) (*host.Engine, *host.ReadReply, error) {
	engine, err := a.engine(r.URL.Query().Get("db"))
	if err != nil {
		return nil, nil, err
	}
	req.Source = r.URL.Query().Get("doc")
	reply, err := engine.Read(r.Context(), req)
	return engine, reply, err
}

func (a *api) document(r *http.Request) (*document, error) {
	query := r.URL.Query()
	engine, described, err := a.read(r, host.ReadRequest{Outline: true})
	if err != nil {
		return nil, err
	}
	focus := query.Get("at")
	if query.Has("heading") {
		focus = citationOfHeading(described.Outline, query.Get("heading"))
	}
	described.Outline = shorten(described.Outline)
	text, err := readStretch(r, engine, described.DocID, focus)
	return &document{described, text}, err
}

// stretch returns more of a document that is open. Unlike its outline, that does not take a pass over all its chunks.
func (a *api) stretch(r *http.Request) (*stretch, error) {
	engine, err := a.engine(r.URL.Query().Get("db"))
	if err != nil {
		return nil, err
	}
	return readStretch(r, engine, r.URL.Query().Get("id"), "")
}

// readStretch lays out the chunks that a request asks for. The focus is the citation of the place to scroll to, or "".
func readStretch(r *http.Request, engine *host.Engine, docID, focus string) (*stretch, error) {
	query := r.URL.Query()
	req := host.ExcerptRequest{Source: query.Get("doc"), Focus: focus, Choose: chunksToShow(r)}
	if query.Has("chunks") {
		req.Source = docID + "#chunk=" + query.Get("chunks")
	}
	excerpt, err := engine.Excerpt(r.Context(), req)
	hasChanged := fault.Is(err, fault.NotFound) ||
		err == nil && query.Has("sum") && query.Get("sum") != checksum(excerpt.PassageText)
	if hasChanged {
		req.Source = docID
		excerpt, err = withoutPassage(r, engine, req)
	}
	if err != nil {
		return nil, err
	}

	reply := &stretch{
		Nodes:       render.Excerpt(excerpt, matchesInPassage(excerpt, query.Get("q"))),
		First:       excerpt.First,
		Last:        excerpt.First + len(excerpt.Chunks) - 1,
		Passage:     excerpt.Citation,
		Headings:    excerpt.Headings,
		HasChanged:  hasChanged,
		HasOriginal: excerpt.HasOriginal,
	}
	return reply, resolveLinks(r.Context(), engine, excerpt.Document, reply.Nodes)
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
