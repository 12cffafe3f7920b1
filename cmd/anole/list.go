package main

import (
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
)

func (a *app) listCommand() *cobra.Command {
	var req host.ListRequest
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the documents",
		Args:  cobra.NoArgs,
		RunE: action(a, func(ctx context.Context, _ []string) (*host.ListReply, error) {
			return a.engine.List(ctx, req)
		}, func(r *host.ListReply) {
			width := 0
			for _, d := range r.Documents {
				width = min(max(width, utf8.RuneCountInString(d.DocID)), 60)
			}
			for _, d := range r.Documents {
				a.out.Line(term.Cyan(fmt.Sprintf("%-*s", width, term.OneLine(d.DocID))),
					term.Dim(fmt.Sprintf("  %-10s  ", count(d.Chunks, "chunk"))), term.Plain(term.OneLine(d.Title)))
			}
		}),
	}
	cmd.Flags().StringVar(&req.Source, "source", "", "only documents whose source is, lies under or matches `GLOB`")
	return cmd
}
