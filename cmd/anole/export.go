package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
)

func (a *app) exportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "export FILE",
		Short: "Write the database to one file, to keep or to share",
		Long: `Write the documents, vectors, settings and Wasm plugins to one file. The database
can be in use meanwhile. The file has no deleted text, but does have a site's hidden pages.`,
		Args: needsOneArg("a FILE"),
		RunE: action(a, func(ctx context.Context, args []string) (*host.TransferReply, error) {
			return a.engine.Export(ctx, args[0])
		}, func(r *host.TransferReply) { a.showTransfer("Exported", r, r.File) }),
	}
}

func (a *app) importCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Make the database from an export, without embedding anything",
		Args:  needsOneArg("a FILE"),
		RunE: action(a, func(ctx context.Context, args []string) (*host.TransferReply, error) {
			return a.engine.Import(ctx, args[0], force)
		}, func(r *host.TransferReply) { a.showTransfer("Imported", r, r.Database) }),
	}
	cmd.Flags().BoolVar(&force, "force", false, "replace a database that has documents, or is damaged")
	return cmd
}

func (a *app) showTransfer(verb string, r *host.TransferReply, to string) {
	a.warn(r.Warnings)
	size := fmt.Sprintf("%.1f MB", float64(r.Bytes)/1e6)
	if r.Bytes < 1e6 {
		size = fmt.Sprintf("%.1f kB", float64(r.Bytes)/1e3)
	}
	contents := fmt.Sprintf("%s (%s, %s)", plural(r.Documents, "document"), plural(r.Chunks, "chunk"), size)
	a.stdout.Line(term.Plain(verb+" "+contents+" to "), term.Cyan(term.OneLine(to)))
}
