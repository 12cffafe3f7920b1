package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
)

func (a *app) showIngest(r *host.IngestReply) {
	a.stdout.Line(ingestSummary(r)...)
	a.showSkipped(r.Skipped)
	showFailed(a.stdout, r.Errors)
	size := plural(r.Documents, "document") + ", " + plural(r.Chunks, "chunk")
	a.stdout.Line(term.Dim(fmt.Sprintf("%s: %s, model %s", r.Database, size, r.Model)))
	a.warn(r.Warnings)
}

func ingestSummary(r *host.IngestReply) []term.Span {
	elapsed := time.Duration(r.ProcessingTimeMS * float64(time.Millisecond)).Round(time.Millisecond)
	if elapsed > time.Second {
		elapsed = elapsed.Round(100 * time.Millisecond)
	}
	chunks := plural(r.ChunksCreated, "chunk")
	return []term.Span{
		term.Green("Indexed " + plural(r.DocumentsProcessed, "document")),
		term.Plain(fmt.Sprintf(" (%s, %d embedded), %d unchanged, %d removed, in %v",
			chunks, r.EmbeddingsGenerated, r.DocumentsUnchanged, r.DocumentsRemoved, elapsed)),
	}
}

// showSkipped prints one line for each reason, because a folder can have thousands of skipped files.
func (a *app) showSkipped(skipped []host.Problem) {
	byReason := map[string][]string{}
	for _, p := range skipped {
		byReason[p.Reason] = append(byReason[p.Reason], p.Source)
	}
	commonestFirst := func(x, y string) int {
		return cmp.Or(len(byReason[y])-len(byReason[x]), cmp.Compare(x, y))
	}
	for _, reason := range slices.SortedFunc(maps.Keys(byReason), commonestFirst) {
		sources := byReason[reason]
		names := term.OneLine(sources[0])
		if len(sources) > 1 {
			names += fmt.Sprintf(" and %d more", len(sources)-1)
		}
		a.stdout.Line(term.Yellow("skipped "), term.Plain(names), term.Dim(": "+reason))
	}
}

func showFailed(to *term.Printer, failed []host.Problem) {
	for _, f := range failed {
		to.Line(term.Red("failed  "), term.Plain(term.OneLine(f.Source)+": "+f.Reason))
	}
}
