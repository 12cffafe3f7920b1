package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/anole/anole/host"
)

func (a *app) rebuildCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rebuild",
		Short: "Read every file again into a fresh database",
		Long: `Read every file again into a fresh database, which then takes the old one's
place. Searches go on meanwhile, and a rebuild that is stopped resumes. Unchanged
text keeps its vectors. To change the model, use 'anole ingest --force-rebuild'.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.runIngest(cmd, nil, func(ctx context.Context) (*host.IngestReply, error) {
				return a.engine.Rebuild(ctx)
			})
		},
	}
}
