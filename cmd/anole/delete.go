package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
)

func (a *app) deleteCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "delete SOURCE...",
		Short: "Remove documents from the database",
		Long: `Remove documents, or all under a folder, from the database, and erase their text
from its files. SOURCE is a whole doc id, source or path. Your own files are not
touched. A document stays out until its file changes or you ingest it by name.
Deleting a folder or an address that you ingested also forgets it: sync no longer
visits it.`,
		Args: needsArgs("a SOURCE"),
		RunE: action(a, func(ctx context.Context, sources []string) (*host.DeleteReply, error) {
			return a.engine.Delete(ctx, sources...)
		}, func(r *host.DeleteReply) {
			documents := plural(r.DocumentsRemoved, "document")
			chunks := plural(r.ChunksRemoved, "chunk")
			a.stdout.Line(term.Green("Removed "+documents), term.Plain(" ("+chunks+")"))
			a.warn(r.Warnings)
		}),
	}
}
