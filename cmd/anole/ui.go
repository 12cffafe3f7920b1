package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/anole/anole/host/web"
)

// toolFlags are the flags of serve that concern only MCP. The page accepts them, so that a command line that works
// for serve also works for ui.
var toolFlags = []string{"toolsets", "read-only", "full-replies", "images", "allow-private-urls", "max-reply"}

func (a *app) uiCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "ui [PATH...]",
		Short: "Search and read your documents in a browser",
		Long: `Serve a page on which to search the database and read its documents.

Any PATHs are indexed in the background and then watched, as by serve, and the page
shows only them and each --root. Without PATHs it shows the whole database, and
changes it only if a flag such as --model gives it a setting.`,
		Example: "  anole ui ~/notes",
		RunE: func(cmd *cobra.Command, paths []string) error {
			ctx, opts, err := a.openServer(cmd, &f, paths)
			if err != nil {
				return err
			}
			if len(opts.Ingest.Paths) == 0 && !opts.Ingest.Sites {
				a.warnIfEmpty(ctx)
			}
			page := web.Server{
				Engine: a.engine, Others: a.others, Ingest: opts.Ingest, Roots: opts.Roots, Log: opts.Log,
			}
			return asUsage(page.Serve(ctx, f.http.options(a, "/")))
		},
	}
	a.registerServeFlags(cmd.Flags(), &f)
	f.http.register(cmd.Flags(), "127.0.0.1:7707", "listen on `ADDR`")
	for _, name := range toolFlags {
		cmd.Flag(name).Hidden = true
	}
	cmd.Flag("root").Usage = "also show what is indexed under `DIR` (repeatable)"
	return cmd
}

func (a *app) warnIfEmpty(ctx context.Context) {
	stats, err := a.engine.Stats(ctx)
	if err == nil && stats.TotalDocuments == 0 {
		const warning = "the database %s holds no documents; give a folder to index, or name another with --db"
		a.warn([]string{fmt.Sprintf(warning, stats.Database)})
	}
}
