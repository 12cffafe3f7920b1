package main

import (
	"github.com/spf13/cobra"

	"github.com/anole/anole/host/web"
)

func (a *app) uiCommand() *cobra.Command {
	var f httpFlags
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Search and inspect the database in a browser",
		Long: `Serve one page that searches the database, opens its documents, compares two
strategies and shows what could not be read. It never changes the database.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.serving = true
			ctx, err := a.open(cmd, nil)
			if err != nil {
				return err
			}
			if stats, err := a.engine.Stats(ctx); err == nil && stats.TotalDocuments == 0 {
				a.warn([]string{"the database " + stats.Database + " holds no documents; ingest a folder, or name another with --db"})
			}
			return asUsage(web.Serve(ctx, a.engine, f.options(a, "/"), a.logger()))
		},
	}
	f.register(cmd.Flags(), "127.0.0.1:7707", "listen on `ADDR`")
	return cmd
}
