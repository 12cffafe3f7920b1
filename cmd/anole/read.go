package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
)

func (a *app) readCommand() *cobra.Command {
	var chunk, around uint
	var outline bool
	cmd := &cobra.Command{
		Use:   "read SOURCE",
		Short: "Print a document's extracted text",
		Long: `Print the text that was extracted from a document. It comes from the database,
not from the file. SOURCE is a citation or a source as search shows it, a path,
a [[wikilink]], or the end of one source.`,
		Example: `  anole read docs/ops.md
  anole read docs/ops.md:12-30
  anole read ops.md --outline
  anole read ops.md --chunk 3 --context 1`,
		Args: needsOneArg("a SOURCE"),
	}
	cmd.RunE = action(a, func(ctx context.Context, args []string) (*host.ReadReply, error) {
		req := host.ReadRequest{Source: args[0], Context: int(around), Outline: outline}
		if cmd.Flags().Changed("chunk") {
			req.Chunk = new(int(chunk))
		}
		reply, err := a.engine.Read(ctx, req)
		if err == nil && around > 0 && reply.Chunk == nil {
			return nil, invalidUsage("Add --chunk N, or give a citation.", "--context needs a passage to surround")
		}
		return reply, err
	}, func(r *host.ReadReply) {
		if outline {
			a.showOutline(r.Outline)
		} else {
			a.stdout.Line(term.Plain(strings.TrimSuffix(r.Text, "\n")))
		}
		if r.Stale != "" {
			a.warn([]string{"stale: " + r.Stale})
		}
	})
	cmd.Flags().UintVar(&chunk, "chunk", 0, "only chunk `N`, counting from 0")
	cmd.Flags().UintVar(&around, "context", 0, "and `N` chunks on either side of it")
	cmd.Flags().BoolVar(&outline, "outline", false, "only the headings or symbols, each with a citation")
	return cmd
}

func (a *app) showOutline(sections []host.Section) {
	if len(sections) == 0 {
		a.stderr.Line(term.Plain("The document has no headings or symbols."))
	}
	for _, s := range sections {
		indent := strings.Repeat("  ", max(s.Level-1, 0))
		a.stdout.Line(term.Plain(indent+term.OneLine(s.Heading)+"  "), term.Cyan(term.OneLine(s.Citation)))
	}
}
