package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/anole/anole/host"
)

func (a *app) syncCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "sync",
		Short: "Bring every ingested path and address up to date",
		Long: `Revisit every path and address that was ingested, with the options that it had,
and fill in any vectors that are missing. The documents of what cannot be reached,
such as an unmounted disk, are kept and marked as stale. The text of files that
have gone is erased from the database's files.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.runIngest(cmd, nil, func(ctx context.Context) (*host.IngestReply, error) {
				return a.engine.Sync(ctx)
			})
		},
	}
}
