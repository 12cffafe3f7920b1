package search

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/anole/anole/host/internal/citation"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/sdk"
)

// Reply is the answer. SearchMode and RerankingStrategy say what really
// ran, and Warnings say why if that is less than was asked for.
type Reply struct {
	Query             string   `json:"query"`
	ResultsCount      int      `json:"results_count"`
	SearchTimeMS      float64  `json:"search_time_ms"`
	SearchMode        string   `json:"search_mode"`
	RerankingStrategy string   `json:"reranking_strategy"`
	Warnings          []string `json:"warnings"`
	Results           []Result `json:"results"`
	// More has the hits after Results, in a brief reply.
	More []Mention `json:"more,omitempty"`
	// Further has the best hits that are not in Results, however little they score, if the request asked for them.
	Further []Result `json:"-"`
	// Advice is the one among the Warnings that tells an assistant what to try after finding nothing, or is "".
	Advice string `json:"-"`
	// Corrections has each word of the query that was taken for a typo.
	Corrections []Correction `json:"corrections,omitempty"`
	// Expansions are the other wordings of the query that were searched for too.
	Expansions []string `json:"expansions,omitempty"`
	// Unread has the files whose names fit the query, and which have failed or have no loader.
	Unread []source.Problem `json:"unread,omitempty"`
}

// warn adds a warning, unless it is empty or the reply has it already.
func (r *Reply) warn(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if text != "" && !slices.Contains(r.Warnings, text) {
		r.Warnings = append(r.Warnings, text)
	}
}

// Result is one passage that a search found.
type Result struct {
	// Rank counts from 1.
	Rank int `json:"rank"`
	// Score lies in 0 to 1, never rises with rank unless the hits are sorted by date, and means the same from one
	// query to the next.
	Score       float64           `json:"score"`
	Citation    string            `json:"citation"`
	ContentType string            `json:"content_type"`
	Document    citation.Document `json:"document"`
	// Database names the one that it is from, in a search of several.
	Database string `json:"database,omitempty"`
	// Chunk is the number in its document, from 0, of the passage's first chunk.
	Chunk int `json:"chunk"`
	// LastChunk is the number of its last.
	LastChunk int      `json:"-"`
	Headings  []string `json:"headings"`
	citation.Location
	Text string `json:"text"`
	// Stale says why Text may be out of date: its file has become unreadable, or cannot be looked at.
	Stale string `json:"stale,omitempty"`
	// Also has the citations of the other places that have the same passage.
	Also []string `json:"also,omitempty"`
	// Snippet is a short excerpt of Text on one line, with the query's words
	// between **. It is empty if Text has none of them.
	Snippet string `json:"snippet,omitempty"`
	// Matches are the bytes of Text that match the query, in order.
	Matches  []sdk.Range    `json:"-"`
	Metadata map[string]any `json:"metadata,omitzero"`
	// Explain has the parts of Score, if they were asked for.
	Explain map[string]float64 `json:"explain,omitempty"`
	// Image is the stored copy of a picture, if the search asked for pictures.
	Image *sdk.Image `json:"-"`
	// ImageData and ImageFormat are for a server that sends that copy inside its reply.
	ImageData   string `json:"image_data,omitempty"`
	ImageFormat string `json:"image_format,omitempty"`
	// ImageError says why a hit on a picture comes without it.
	ImageError string `json:"image_error,omitempty"`
}

// Mention is a hit that is listed, and not quoted. Its citation reads it.
type Mention struct {
	Citation string   `json:"citation"`
	Headings []string `json:"headings"`
	Score    float64  `json:"score"`
	// Database and Stale are as in [Result].
	Database string `json:"database,omitempty"`
	Stale    string `json:"stale,omitempty"`
}

// Correction is a Word of the query, and the Replacement that was searched for.
type Correction struct {
	Word        string `json:"word"`
	Replacement string `json:"replacement"`
}

// round drops digits that mean nothing and cost an assistant tokens.
func round(score float64) float64 { return math.Round(score*1e4) / 1e4 }

// finish numbers the results, and notes how long the search took. Up to here the hits that are only listed have been
// in Further, so that those of several databases could be merged like any others.
func (r *Reply) finish(req Request, started time.Time) {
	if req.Further == 0 {
		for _, hit := range r.Further {
			r.More = append(r.More, Mention{
				Citation: hit.Citation, Headings: hit.Headings, Score: math.Round(hit.Score*100) / 100,
				Database: hit.Database, Stale: hit.Stale,
			})
		}
		r.Further = nil
	}
	for i := range r.Results {
		r.Results[i].Rank = i + 1
	}
	for i := range r.Further {
		r.Further[i].Rank = len(r.Results) + i + 1
	}
	r.ResultsCount = len(r.Results)
	r.SearchTimeMS = float64(time.Since(started).Microseconds()/10) / 100
}
