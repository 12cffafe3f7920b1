package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/snippet"
	"github.com/anole/anole/sdk"
)

func (a *app) showHits(reply *host.SearchReply) {
	for _, r := range reply.Results {
		a.showResult(r)
	}
	if len(reply.More) > 0 {
		a.stdout.Line(term.Bold("More:"))
	}
	for _, m := range reply.More {
		headings := term.OneLine(strings.TrimRight("  "+strings.Join(m.Headings, " > "), " "))
		citation := term.Cyan(term.OneLine(m.Citation))
		a.stdout.Line(term.Plain("   "), citation, hitDetails(m.Score, m.Database), term.Plain(headings))
	}
	if len(reply.Results) == 0 {
		a.stderr.Line(term.Plain("Nothing found."))
	}
	for _, wording := range reply.Expansions {
		a.stderr.Line(term.Plain(fmt.Sprintf("Also searched for %q.", wording)))
	}
	for _, c := range reply.Corrections {
		a.stderr.Line(term.Plain(fmt.Sprintf("Took %q for a typo of %q.", c.Word, c.Replacement)))
	}
	for _, file := range reply.Unread {
		a.warn([]string{file.Source + " was not searched: " + file.Reason})
	}
	a.warn(reply.Warnings)
}

// hitDetails returns what follows a citation: the score, and any date or database.
func hitDetails(score float64, others ...string) term.Span {
	line := fmt.Sprintf("  %.2f  %s", score, term.OneLine(strings.Join(others, "  ")))
	return term.Dim(strings.TrimRight(line, " "))
}

func (a *app) showResult(r host.Result) {
	const indent = "   "
	rank := term.Bold(fmt.Sprintf("%d. ", r.Rank))
	a.stdout.Line(rank, term.Cyan(term.OneLine(r.Citation)), hitDetails(r.Score, r.Document.Date, r.Database))
	if len(r.Headings) > 0 {
		a.stdout.Line(term.Plain(indent), term.Bold(strings.Join(r.Headings, " > ")))
	}
	if r.Stale != "" {
		a.stdout.Line(term.Plain(indent), term.Yellow("stale: "+term.OneLine(r.Stale)))
	}
	if r.Explain != nil {
		var parts []string
		for _, name := range slices.Sorted(maps.Keys(r.Explain)) {
			parts = append(parts, fmt.Sprintf("%s %.3f", name, r.Explain[name]))
		}
		a.stdout.Line(term.Plain(indent), term.Yellow(strings.Join(parts, ", ")))
	}
	for _, line := range passageLines(r) {
		a.stdout.Line(append([]term.Span{term.Dim(indent + "│")}, line...)...)
	}
	if len(r.Also) > 0 {
		a.stdout.Line(term.Dim(indent+"also in "), term.Cyan(term.OneLine(strings.Join(r.Also, ", "))))
	}
	a.stdout.Line()
}

// passageLines returns the lines of a passage, with its matches in bold.
func passageLines(r host.Result) (lines [][]term.Span) {
	text := strings.TrimLeft(r.Text, "\n")
	at := len(r.Text) - len(text)
	for line := range strings.Lines(strings.TrimRight(text, "\n")) {
		var spans []term.Span
		part := sdk.Range{Start: at, End: at + len(strings.TrimRight(line, " \t\n"))}
		if part.End > at {
			spans = append(spans, term.Plain(" "))
		}
		for piece, matched := range snippet.Pieces(r.Text, part, r.Matches) {
			if matched {
				spans = append(spans, term.Bold(piece))
			} else {
				spans = append(spans, term.Plain(piece))
			}
		}
		lines = append(lines, spans)
		at += len(line)
	}
	return lines
}
