package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
)

func (a *app) searchCommand() *cobra.Command {
	req := host.SearchRequest{Brief: true}
	var rerank bool
	var filters filterFlags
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
			return needsArgs("a QUERY, --similar-to or --image")(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) > 0 && req.SimilarTo == "" {
				req.Query = args[0]
				args = args[1:]
			}
			if cmd.Flags().Changed("rerank") {
				req.Rerank = &rerank
			}
			req.Source = filters.source
			req.ExcludeSource = filters.excludeSource
			req.ContentType = filters.contentType
			req.After = filters.after
			req.Before = filters.before
			req.Filters, err = parseFilters(filters.conditions)
			if err != nil {
				return err
			}

			if cmd.Flags().Changed("top-k") && req.TopK < 1 {
				return invalidUsage("Ask for one result or more.", "--top-k is %d", req.TopK)
			}
			if err := req.Check(); err != nil {
				return usageError{err}
			}
			return a.search(cmd, req, args)
		},
	}
	flags := cmd.Flags()
	flags.IntVarP(&req.TopK, "top-k", "k", 0, "quote the `N` best passages, relevant or not")
	flags.Var(oneOf(&req.Sort, "relevance", "date"), "sort",
		"the best first, or the newest of the relevant (default relevance)")
	flags.Var(oneOf(&req.Mode, "hybrid", "fulltext", "vector"), "search-mode",
		"keywords and meaning, or only one (default hybrid)")
	flags.BoolVar(&rerank, "rerank", false, "reorder the best passages with the database's reranker")
	flags.StringVar(&req.RerankStrategy, "rerank-strategy", "", "rerank with the reranker of this `NAME`")
	filters.register(flags)
	flags.StringVar(&req.SimilarTo, "similar-to", "", "find what is like this `SOURCE` or citation, in place of QUERY")
	flags.StringVar(&req.Image, "image", "", "find what is like the picture in `FILE`; QUERY is then optional")
	flags.Float64Var(&req.MinScore, "min-score", 0, "drop passages under this `SCORE`")
	flags.BoolVar(&req.Explain, "explain", false, "show the parts of each score")
	return cmd
}

func (a *app) search(cmd *cobra.Command, req host.SearchRequest, paths []string) error {
	a.manyDatabases = true
	a.pathsOnly = true
	ctx, err := a.open(cmd, paths)
	if err != nil {
		return err
	}
	refreshed := new(host.IngestReply)
	if len(paths) > 0 {
		a.engine = a.engine.Within(paths)
		refreshed, err = a.refresh(ctx, paths)
		if err != nil {
			return err
		}
	}

	reply, err := host.SearchAll(ctx, a.engines(), req)
	if err != nil {
		return err
	}
	for _, warning := range refreshed.Warnings {
		// The search has its own warning about missing vectors, so the ingest's would repeat it.
		if !strings.Contains(warning, "keyword only") || len(reply.Warnings) == 0 {
			reply.Warnings = append(reply.Warnings, warning)
		}
	}
	return a.printOutcome(reply, func() { a.showHits(reply) }, refreshed.DocumentErrors == 0, errPartial)
}

// refresh is the ingest that comes before a search. It reports on stderr, and only if there was something to do.
func (a *app) refresh(ctx context.Context, paths []string) (*host.IngestReply, error) {
	reply, err := a.engine.Ingest(ctx, host.IngestRequest{Paths: paths, Unattended: true})
	a.meter.Clear()
	if fault.Is(err, fault.DatabaseReadOnly) {
		// A read-only database that exists can still be searched as it is.
		if _, statsErr := a.engine.Stats(ctx); statsErr == nil {
			warning := "the files were not checked for changes: " + err.Error()
			return &host.IngestReply{Warnings: []string{warning}}, nil
		}
	}
	if fault.Is(err, fault.NotFound) {
		const hint = "Put a query of several words in quotes: what follows it is a PATH. "
		missing := fault.From(err)
		return nil, fault.Fix(missing, hint+missing.Resolution.Action)
	}
	if err != nil {
		return nil, err
	}

	changes := reply.DocumentsProcessed + reply.DocumentsRemoved + reply.EmbeddingsGenerated
	if changes > 0 && !a.quiet {
		a.stderr.Line(ingestSummary(reply)...)
	}
	showFailed(a.stderr, reply.Errors)
	return reply, nil
}
