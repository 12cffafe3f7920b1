package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
)

func (a *app) searchCommand() *cobra.Command {
	req := host.SearchRequest{Brief: true}
	var rerank bool
	var only filterFlags
	cmd := &cobra.Command{
		Use:   "search QUERY [PATH...]",
		Short: "Find the passages that answer a question",
		Long: `Find passages by meaning and by keyword, best first. The best are quoted, the next
are listed, and nothing is shown if nothing is relevant. With --top-k, that many are
quoted whatever they score.

Any PATHs are indexed or brought up to date first, and only they are searched.
Without PATHs, or with --db, the search covers the whole database; narrow it with
--source. Scores run from 0 to 1 and mean the same for every query: under 0.3 is
probably unrelated. With --db more than once, all are searched, and PATHs go into
the first.`,
		Example: `  anole search "how do I rotate the keys?" ~/notes
  anole search max_conn --search-mode fulltext --source 'ops/**'
  anole search "release plan" --filter tags=roadmap --after 2026-01-01 --sort date
  anole search --similar-to ops/keys.md`,
		Args: func(cmd *cobra.Command, args []string) error {
			if req.Image != "" || req.SimilarTo != "" {
				return nil
			}
			return needs("a QUERY, --similar-to or --image", 0)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) > 0 && req.SimilarTo == "" {
				req.Query, args = args[0], args[1:]
			}
			if cmd.Flags().Changed("rerank") {
				req.Rerank = &rerank
			}
			req.Source, req.ExcludeSource, req.ContentType = only.source, only.excludeSource, only.contentType
			req.After, req.Before = only.after, only.before
			if req.Filters, err = filters(only.conditions); err != nil {
				return err
			}
			if cmd.Flags().Changed("top-k") && req.TopK < 1 {
				return usageError{fault.Invalid("Ask for one result or more.", "--top-k is %d", req.TopK)}
			}
			if err := req.Check(); err != nil {
				return usageError{err}
			}
			return a.search(cmd, req, args)
		},
	}
	flags := cmd.Flags()
	flags.IntVarP(&req.TopK, "top-k", "k", 0, "quote the `N` best passages, relevant or not")
	flags.Var(oneOf(&req.Sort, "relevance", "date"), "sort", "the best first, or the newest of the relevant (default relevance)")
	flags.Var(oneOf(&req.Mode, "hybrid", "fulltext", "vector"), "search-mode", "keywords and meaning, or only one (default hybrid)")
	flags.BoolVar(&rerank, "rerank", false, "reorder the best passages with the database's reranker")
	flags.StringVar(&req.RerankStrategy, "rerank-strategy", "", "rerank with the reranker of this `NAME`")
	only.register(flags)
	flags.StringVar(&req.SimilarTo, "similar-to", "", "find what is like this `SOURCE` or citation, in place of QUERY")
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
	err = a.print(reply, func() { a.showHits(reply) })
	if err == nil && partial {
		return errPartial
	}
	return err
}
