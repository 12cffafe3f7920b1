package main

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
)

func (a *app) ingestCommand() *cobra.Command {
	var flags ingestFlags
	var watch bool
	cmd := &cobra.Command{
		Use:   "ingest PATH|ADDRESS...",
		Short: "Index files, folders and sites, or bring them up to date",
		Long: `Index files, folders and addresses, creating the database if there is none.
An address is the URL of a site, or SCHEME:ADDRESS for an installed source.

Only what changed is read and embedded. All text is searchable by keyword first, and
vectors follow; Ctrl-C then leaves a database that works. .gitignore and .anoleignore
are honoured, and documents whose files are gone or now skipped are removed.
Settings, globs and metadata are stored, and hold until you give others.`,
		Example: `  anole ingest ~/notes
  anole ingest docs --exclude 'drafts/**' --meta team=ops
  anole ingest docs --embedder none      # keywords only, no download
  anole ingest https://example.org/docs/ # the site below that path`,
		Args: needsArgs("a PATH"),
		RunE: func(cmd *cobra.Command, paths []string) error {
			req, err := flags.request(paths, a.compatConfig)
			if err != nil {
				return err
			}
			if err := checkAddressFlags(req, watch); err != nil {
				return usageError{err}
			}
			if watch {
				return a.watch(cmd, req)
			}
			return a.runIngest(cmd, paths, func(ctx context.Context) (*host.IngestReply, error) {
				return a.engine.Ingest(ctx, req)
			})
		},
	}
	flags.register(cmd.Flags())
	cmd.Flags().BoolVar(&watch, "watch", false, "go on indexing changes, until interrupted")
	return cmd
}

// checkAddressFlags refuses the flags that would do nothing, because only addresses are named.
func checkAddressFlags(req host.IngestRequest, watch bool) error {
	isLocal := func(name string) bool { return !host.IsAddress(name) }
	switch {
	case slices.ContainsFunc(req.Paths, isLocal):
		return nil
	case watch:
		return fault.Invalid("Run anole sync when you want it visited again.", "an address cannot be watched")
	case len(req.Include)+len(req.Exclude) > 0:
		return fault.Invalid("Name a narrower address, or run anole config set sources.web.exclude=/docs/old/.",
			"--include and --exclude are for folders, and not for addresses")
	}
	return nil
}

// watch reports the first run in full, and each later one in a line.
func (a *app) watch(cmd *cobra.Command, req host.IngestRequest) error {
	var w *host.Watch
	err := a.runIngest(cmd, req.Paths, func(ctx context.Context) (*host.IngestReply, error) {
		w = a.engine.Watch(req)
		return w.CatchUp(ctx)
	})
	if err != nil && !errors.Is(err, errPartial) {
		return err
	}
	if !a.quiet {
		a.stderr.Line(term.Dim("Watching for changes. Ctrl-C stops."))
	}

	w.Follow(cmd.Context(), func(reply *host.IngestReply, err error) {
		if err != nil {
			a.warn([]string{fault.Explain(err)})
			return
		}
		// Indexing continues even if the output can no longer be written.
		_ = a.print(reply, func() {
			a.stdout.Line(ingestSummary(reply)...)
			showFailed(a.stdout, reply.Errors)
			a.warn(reply.Warnings)
		})
	})
	return nil
}

// runIngest opens the database, does the work of an ingest, a sync or a rebuild, and prints its report.
func (a *app) runIngest(
	cmd *cobra.Command, paths []string, work func(context.Context) (*host.IngestReply, error),
) error {
	ctx, err := a.open(cmd, paths)
	if err != nil {
		return err
	}
	if os.Getenv("GOGC") == "" {
		tuneGC()
	}
	reply, err := work(ctx)
	if err != nil {
		return err
	}
	return a.printOutcome(reply, func() { a.showIngest(reply) }, reply.DocumentErrors == 0, errPartial)
}
