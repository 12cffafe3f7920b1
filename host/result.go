package host

import (
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/snippet"
	"github.com/anole/anole/internal/userpath"
	"github.com/anole/anole/sdk"
)

// Result is one passage that a search found.
type Result struct {
	// Rank counts from 1.
	Rank int `json:"rank"`
	// Score lies in 0 to 1, never rises with rank, and means the same from one
	// query to the next.
	Score       float64  `json:"score"`
	Citation    string   `json:"citation"`
	ContentType string   `json:"content_type"`
	Document    Document `json:"document"`
	// Database names the one that it is from, in a search of several.
	Database string `json:"database,omitempty"`
	// Chunk is the passage's number in its document, from 0.
	Chunk    int      `json:"chunk"`
	Headings []string `json:"headings"`
	Location
	Text string `json:"text"`
	// Stale says why Text may be out of date: its file has become unreadable, or cannot be looked at.
	Stale string `json:"stale,omitempty"`
	// Snippet is a short excerpt of Text on one line, with the query's words
	// between **. It is empty if Text has none of them.
	Snippet string `json:"snippet,omitempty"`
	// Matches are the bytes of Text that match the query, in order.
	Matches  []sdk.Range    `json:"-"`
	Metadata map[string]any `json:"metadata"`
	// Explain has the parts of Score, if they were asked for.
	Explain map[string]float64 `json:"explain,omitempty"`
	// Image is the stored copy of a picture, if the search asked for pictures.
	Image *sdk.Image `json:"-"`
	// ImageData and ImageFormat are for a server that sends that copy inside its reply.
	ImageData   string `json:"image_data,omitempty"`
	ImageFormat string `json:"image_format,omitempty"`
	// ImageError says why a hit on a picture comes without it.
	ImageError string `json:"image_error,omitempty"`

	modified time.Time
	reading  *corpus.Reading
}

// Document names a document.
type Document struct {
	// ID stays the same when the file is edited.
	ID    uint64 `json:"id"`
	DocID string `json:"doc_id"`
	// Title is the document's own, or else its file's name.
	Title       string `json:"title"`
	Source      string `json:"source"`
	ContentType string `json:"content_type"`
	// ContentID is a hash of a picture's stored copy.
	ContentID string `json:"contentId,omitempty"`
}

// Location is where a passage lies in its file, as far as the format tells.
// Numbers count from 1, and a pair is a first and a last.
type Location struct {
	Lines [2]int `json:"lines,omitzero"`
	Page  int    `json:"page,omitempty"`
	Rows  [2]int `json:"rows,omitzero"`
	// Part names a sheet or a chapter.
	Part string `json:"part,omitempty"`
}

func results(db backend.Reader, hits []corpus.Hit) ([]Result, error) {
	entries := map[uint64]*backend.Entry{}
	stale := map[uint64]string{}
	out := make([]Result, len(hits))
	for i, hit := range hits {
		entry := entries[hit.Key]
		if entry == nil {
			var err error
			if entry, err = db.Entry(hit.Key); err != nil {
				return nil, err
			}
			entries[hit.Key] = entry
			if stale[hit.Key], err = staleness(db, entry); err != nil {
				return nil, err
			}
		}
		chunk, err := db.Chunk(hit.Key, hit.Chunk)
		if err != nil {
			return nil, err
		}
		text, err := db.Text(hit.Key, chunk.Range)
		if err != nil {
			return nil, err
		}
		out[i] = Result{
			Score: hit.Score, Citation: citation(userpath.Printable(string(entry.Source)), chunk.Place), ContentType: entry.ContentType,
			Document: documentOf(entry), Chunk: hit.Chunk, Headings: list(chunk.Headings), Location: locationOf(chunk.Place),
			Text: text, Stale: stale[hit.Key], Metadata: object(entry.Metadata), Explain: hit.Parts, modified: entry.Modified, reading: hit.Reading,
		}
	}
	return out, nil
}

// staleness says why a document may be out of date, or returns "".
func staleness(db backend.Reader, e *backend.Entry) (string, error) {
	if counts := db.State().Counts; counts.Held == 0 && len(counts.Problems) == 0 {
		return "", nil
	}
	f, err := db.File(string(e.Source))
	if f == nil {
		return "", err
	}
	return f.Stale(), err
}

// snippetWidth is in bytes: about 25 English words.
const snippetWidth = 160

// highlight finds the query's words in the results that are left after all cuts.
func (r *SearchReply) highlight() {
	if len(r.Results) == 0 {
		return
	}
	reading := r.Results[0].reading
	if reading == nil { // only vectors were searched
		reading = &corpus.Reading{Languages: []string{analysis.Detect(r.Results[0].Text).Name()}}
	}
	if reading.PhraseMissing {
		r.warn("no passage has the quoted words as written, so these are only the nearest in meaning")
	}
	finder := snippet.New(r.Query, *reading)
	for i := range r.Results {
		result := &r.Results[i]
		if s := finder.Find(result.Text, snippetWidth); s.Matches != nil {
			result.Snippet, result.Matches = s.Marked(result.Text), s.Matches
		}
	}
}

func documentOf(e *backend.Entry) Document {
	d := Document{
		ID: e.ID, DocID: userpath.Printable(string(e.DocID)), Source: userpath.Printable(string(e.Source)),
		Title: e.Title, ContentType: e.ContentType, ContentID: e.Picture,
	}
	if d.Title == "" {
		name := path.Base(d.Source)
		if d.Title = strings.TrimSuffix(name, path.Ext(name)); d.Title == "" {
			d.Title = name
		}
	}
	return d
}

func locationOf(p corpus.Place) Location {
	l := Location{Page: p.Pages[0], Rows: p.Rows, Part: p.Part}
	if l.Page == 0 {
		l.Lines = p.Lines
	}
	return l
}

// citation names a place as editors and viewers do: notes.md:4-9, paper.pdf#page=3.
func citation(source string, p corpus.Place) string {
	switch {
	case p.Pages[0] > 0:
		return fmt.Sprintf("%s#page=%d", source, p.Pages[0])
	case p.Lines[0] > 0:
		return fmt.Sprintf("%s:%d-%d", source, p.Lines[0], p.Lines[1])
	case p.Part != "":
		source += "#" + p.Part
	}
	if p.Rows[0] > 0 {
		source += ":" + strconv.Itoa(p.Rows[0]) + "-" + strconv.Itoa(p.Rows[1])
	}
	return source
}
