package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/snippet"
	"github.com/anole/anole/sdk"
)

func (a *app) searchCommand() *cobra.Command {
	var req host.SearchRequest
	var rerank bool
	var conditions []string
	cmd := &cobra.Command{
		Use:   "search QUERY [PATH...]",
		Short: "Find the passages that answer a question",
		Long: `Find passages by meaning and by keyword, best first.

Any PATHs are indexed or brought up to date first, and only they are searched.
Without PATHs, or with --db, the search covers the whole database; narrow it with
--source. Scores run from 0 to 1 and mean the same for every query: under 0.3 is
probably unrelated. With --db more than once, all are searched, and PATHs go into
the first.`,
		Example: `  anole search "how do I rotate the keys?" ~/notes
  anole search max_conn --search-mode fulltext --source 'ops/**'
  anole search "release plan" --filter tags=roadmap --filter 'modified>=2026-01-01'`,
		Args: func(cmd *cobra.Command, args []string) error {
			if req.Image != "" {
				return nil
			}
			return needs("a QUERY or --image", 0)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) > 0 {
				req.Query, args = args[0], args[1:]
			}
			if cmd.Flags().Changed("rerank") {
				req.Rerank = &rerank
			}
			if req.Filters, err = filters(conditions); err != nil {
				return err
			}
			if req.TopK < 1 {
				return usageError{fault.Invalid("Ask for one result or more.", "--top-k is %d", req.TopK)}
			}
			if err := req.Check(); err != nil {
				return usageError{err}
			}
			return a.search(cmd, req, args)
		},
	}
	flags := cmd.Flags()
	flags.IntVarP(&req.TopK, "top-k", "k", 10, "show at most `N` passages")
	flags.Var(oneOf(&req.Mode, "hybrid", "fulltext", "vector"), "search-mode", "keywords and meaning, or only one (default hybrid)")
	flags.BoolVar(&rerank, "rerank", false, "reorder the best passages with the database's reranker")
	flags.StringVar(&req.RerankStrategy, "rerank-strategy", "", "rerank with the reranker of this `NAME`")
	flags.StringVar(&req.Source, "source", "", "only documents whose source is, lies under or matches `GLOB`")
	flags.StringVar(&req.ContentType, "content-type", "", "only documents of this `TYPE`")
	flags.StringArrayVar(&conditions, "filter", nil, "only documents whose metadata has `KEY=VALUE`; also !=, >= and <= (repeatable)")
	flags.StringVar(&req.Image, "image", "", "find what is like the picture in `FILE`; QUERY is then optional")
	flags.Float64Var(&req.MinScore, "min-score", 0, "drop passages under this `SCORE`")
	flags.BoolVar(&req.Explain, "explain", false, "show the parts of each score")
	return cmd
}

func (a *app) search(cmd *cobra.Command, req host.SearchRequest, paths []string) error {
	a.several, a.limited = true, true
	ctx, err := a.open(cmd, paths)
	if err != nil {
		return err
	}
	var warnings []string
	partial := false
	if len(paths) > 0 {
		a.engine = a.engine.Within(paths)
		if warnings, partial, err = a.refresh(ctx, paths); err != nil {
			return err
		}
	}
	reply, err := host.SearchAll(ctx, a.engines(), req)
	if err != nil {
		return err
	}
	for _, w := range warnings {
		// The search gives its own account of missing vectors.
		if !strings.Contains(w, "keyword only") || len(reply.Warnings) == 0 {
			reply.Warnings = append(reply.Warnings, w)
		}
	}
	err = a.print(reply, func() {
		for _, r := range reply.Results {
			a.showResult(r)
		}
		if len(reply.Results) == 0 {
			a.err.Line(term.Plain("Nothing found."))
		}
		a.warn(reply.Warnings)
	})
	if err == nil && partial {
		return errPartial
	}
	return err
}

func (a *app) showResult(r host.Result) {
	const indent = "   "
	a.out.Line(term.Bold(fmt.Sprintf("%d. ", r.Rank)), term.Cyan(term.OneLine(r.Citation)), term.Dim(strings.TrimRight(fmt.Sprintf("  %.2f  %s", r.Score, term.OneLine(r.Database)), " ")))
	if len(r.Headings) > 0 {
		a.out.Line(term.Plain(indent), term.Bold(strings.Join(r.Headings, " > ")))
	}
	if r.Stale != "" {
		a.out.Line(term.Plain(indent), term.Yellow("stale: "+term.OneLine(r.Stale)))
	}
	if r.Explain != nil {
		var parts []string
		for _, name := range slices.Sorted(maps.Keys(r.Explain)) {
			parts = append(parts, fmt.Sprintf("%s %.3f", name, r.Explain[name]))
		}
		a.out.Line(term.Plain(indent), term.Yellow(strings.Join(parts, ", ")))
	}
	for _, line := range passageLines(r) {
		a.out.Line(append([]term.Span{term.Dim(indent + "│")}, line...)...)
	}
	a.out.Line()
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
		lines, at = append(lines, spans), at+len(line)
	}
	return lines
}
