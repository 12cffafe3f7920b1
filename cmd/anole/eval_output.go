package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/cmd/internal/eval"
)

// shownMisses bounds the misses that are printed, so that they do not push the table off the screen.
const shownMisses = 20

func (a *app) showReport(r *eval.Report) {
	size := plural(r.Questions, "question") + ", " + plural(r.Documents, "document")
	a.stdout.Line(term.Dim(size + ", model " + r.Model))

	width := 0
	for _, run := range r.Runs {
		width = max(width, len(run.String()))
	}
	header := fmt.Sprintf("%*s  nDCG@10    R@1    R@3    R@5   R@10    MRR  Top 5   p50 ms   p95 ms", width, "")
	if r.Runs[0].AUC != nil {
		header += "    AUC"
	}
	a.stdout.Line(term.Bold(header))
	for _, run := range r.Runs {
		line := fmt.Sprintf("%-*s  %7.3f  %.3f  %.3f  %.3f  %.3f  %.3f  %.3f %8.1f %8.1f", width, run.String(),
			run.NDCG, run.Recall1, run.Recall3, run.Recall5, run.Recall10, run.MRR, run.Success5,
			run.LatencyP50, run.LatencyP95)
		if run.AUC != nil {
			line += fmt.Sprintf("  %.3f", *run.AUC)
		}
		a.stdout.Line(term.Plain(line))
	}

	// The last run without a reranker is hybrid, unless the user chose otherwise.
	for _, run := range slices.Backward(r.Runs) {
		if run.RerankingStrategy == eval.NoReranker {
			a.showMisses(run)
			break
		}
	}
	a.warn(r.Warnings)
}

func (a *app) showMisses(run eval.Run) {
	a.stdout.Line()
	title := fmt.Sprintf("%v misses %s", run.Method, plural(len(run.Misses), "question"))
	a.stdout.Line(term.Bold(title), term.Dim(" (no right document among the first five)"))
	for _, m := range run.Misses[:min(len(run.Misses), shownMisses)] {
		a.stdout.Line(term.Yellow(term.OneLine(m.Question)))
		a.stdout.Line(term.Dim("  expected "), term.Plain(term.OneLine(strings.Join(m.Expected, ", "))))
		a.stdout.Line(term.Dim("  found    "), term.Plain(term.OneLine(strings.Join(m.Found, ", "))))
	}
	more := len(run.Misses) - shownMisses
	if more > 0 {
		a.stdout.Line(term.Dim(fmt.Sprintf("and %d more; --json lists them all", more)))
	}
}
