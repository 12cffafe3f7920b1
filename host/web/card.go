package web

import (
	"context"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/web/internal/render"
	"github.com/anole/anole/sdk"
)

// card is a hit as the page shows it.
type card struct {
	host.Result
	// Chunks and Checksum name the passage in a link, so that the reader can tell if it has changed since.
	Chunks   string         `json:"chunks"`
	Checksum string         `json:"checksum,omitempty"`
	Nodes    []*render.Node `json:"nodes"`
	Verdict  string         `json:"verdict"`
	Reasons  []reason       `json:"reasons"`
	// HasOriginal is as in [host.Excerpt].
	HasOriginal bool `json:"has_original"`
	// OtherRank is the hit's rank by the other strategy of a comparison, or 0.
	OtherRank int `json:"other_rank,omitempty"`
}

func (a *api) cards(ctx context.Context, hits []host.Result) []card {
	cards := []card{}
	for _, hit := range hits {
		c := card{
			Result:  hit,
			Chunks:  fmt.Sprintf("%d-%d", hit.Chunk, hit.LastChunk),
			Verdict: verdict(hit.Score),
			Reasons: explain(hit),
		}
		a.layOut(ctx, &c)
		if !hasText(c.Nodes) {
			c.Nodes = []*render.Node{{Text: hit.Text[:wordEnd(hit.Text, cardBytes)]}}
		}
		// The page needs these only as they have been laid out.
		c.Text = ""
		c.Explain = nil
		c.Metadata = nil
		cards = append(cards, c)
	}
	return cards
}

// layOut gives a card the best part of its passage. It gives none if the document has changed since the search.
func (a *api) layOut(ctx context.Context, c *card) {
	engine, err := a.engine(c.Database)
	if err != nil {
		return
	}
	excerpt, err := engine.Excerpt(ctx, host.ExcerptRequest{
		Source: c.Document.DocID + "#chunk=" + c.Chunks,
		Choose: func(first, last int) (int, int) { return first, last },
	})
	if err != nil || !strings.HasSuffix(c.Text, excerpt.PassageText) {
		return
	}
	c.Checksum = checksum(excerpt.PassageText)
	c.HasOriginal = excerpt.HasOriginal

	// The hit's text may have a table's header in front of the passage.
	headerBytes := len(c.Text) - len(excerpt.PassageText)
	matches := shifted(c.Matches, -headerBytes, 0)
	best := bestPart(excerpt.PassageText, matches)
	start := excerpt.Passage.Start
	excerpt.Shown = sdk.Range{Start: start + best.Start, End: start + best.End}
	// All of a card is the passage, so none of it needs marking as such.
	excerpt.Passage = sdk.Range{}
	c.Nodes = withoutOpeningHeadings(render.Excerpt(excerpt, shifted(matches, start, start)))
	if strings.TrimSpace(excerpt.PassageText[best.End:]) != "" {
		addEllipsis(c.Nodes)
	}
}

func checksum(text string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(text))) }

// shifted moves some ranges, and leaves out those that then start before a limit.
func shifted(ranges []sdk.Range, by, limit int) []sdk.Range {
	var moved []sdk.Range
	for _, r := range ranges {
		if r.Start+by >= limit {
			moved = append(moved, sdk.Range{Start: r.Start + by, End: r.End + by})
		}
	}
	return moved
}

// withoutOpeningHeadings drops the headings that a card has in its title already, unless there is nothing else.
func withoutOpeningHeadings(nodes []*render.Node) []*render.Node {
	if len(nodes) > 0 && nodes[0].Tag == "section" {
		nodes[0].Children = withoutOpeningHeadings(nodes[0].Children)
	}
	for len(nodes) > 1 && nodes[0].IsHeading() {
		nodes = nodes[1:]
	}
	return nodes
}

// addEllipsis shows that the last block goes on. A table's last row is whole, so it gets none.
func addEllipsis(nodes []*render.Node) {
	if len(nodes) == 0 {
		return
	}
	last := nodes[len(nodes)-1]
	switch last.Tag {
	case "p":
		last.Children = append(last.Children, &render.Node{Text: " …"})
	case "pre", "div":
		last.Children = append(last.Children, &render.Node{Tag: "div", Children: []*render.Node{{Text: "…"}}})
	case "section", "blockquote", "ul", "ol", "li":
		addEllipsis(last.Children)
	}
}

func hasText(nodes []*render.Node) bool {
	for _, node := range nodes {
		if node.Text != "" || hasText(node.Children) {
			return true
		}
	}
	return false
}
