package citation

import (
	"strings"

	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/internal/backend"
)

// longSection is how many chunks of its section may lie on one side of a span before a link has to say which is meant.
const longSection = 3

// hasAnchor reports whether a span is on a page of the web and below an anchor, so that its citation can be a link.
func hasAnchor(e *backend.Entry, s Span) bool {
	return s.Part != "" && e.ContentType == "html" && e.DocID == e.Source && crawl.IsWeb(string(e.Source))
}

// chunkDirective names a span's chunks after an anchor. A browser ignores what follows ":~:", and goes to the anchor.
func chunkDirective(s Span) string { return ":~:" + strings.TrimPrefix(chunkSuffix(s), "#") }

// shortLink turns "page#setup:~:chunk=4" into "page#setup", if that section is short and holds all of the span.
func shortLink(db backend.Reader, e *backend.Entry, s Span, link string) (string, error) {
	for _, n := range []int{s.First - longSection, s.Last + longSection} {
		if n < 0 || n >= e.Chunks {
			continue
		}
		other, err := db.Chunk(e.Key, n)
		if err != nil || other.Part == s.Part {
			return link, err
		}
	}
	last, err := db.Chunk(e.Key, s.Last)
	if err != nil || last.Part != s.Part {
		return link, err
	}
	return strings.TrimSuffix(link, chunkDirective(s)), nil
}
