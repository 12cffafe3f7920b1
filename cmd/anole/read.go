package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
)

func (a *app) readCommand() *cobra.Command {
	var chunk, around uint
	cmd := &cobra.Command{
		Use:   "read SOURCE",
		Short: "Print a document's extracted text",
		Long: `Print the text that was extracted from a document. It comes from the database,
not from the file. SOURCE is a source as search shows it, a path, or the end of
one source.`,
		Example: `  anole read docs/ops.md
  anole read ops.md --chunk 3 --context 1`,
		Args: needs("a SOURCE", 1),
	}
	cmd.RunE = action(a, func(ctx context.Context, args []string) (*host.ReadReply, error) {
		req := host.ReadRequest{Source: args[0], Context: int(around)}
		if cmd.Flags().Changed("chunk") {
			req.Chunk = new(int(chunk))
		} else if around > 0 {
			return nil, usageError{fault.Invalid("Add --chunk N.", "--context needs a chunk to surround")}
		}
		return a.engine.Read(ctx, req)
	}, func(r *host.ReadReply) {
		a.out.Line(term.Plain(strings.TrimSuffix(r.Text, "\n")))
		if r.Stale != "" {
			a.warn([]string{"stale: " + r.Stale})
		}
	})
	cmd.Flags().UintVar(&chunk, "chunk", 0, "only chunk `N`, counting from 0")
	cmd.Flags().UintVar(&around, "context", 0, "and `N` chunks on either side of it")
	return cmd
}
