package main

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
)

func (a *app) listCommand() *cobra.Command {
	var order string
	var only filterFlags
	var unread bool
	list := action(a, func(ctx context.Context, _ []string) (*host.ListReply, error) {
		conditions, err := filters(only.conditions)
		if err != nil {
			return nil, err
		}
		req := host.ListRequest{
			Source: only.source, ExcludeSource: only.excludeSource, ContentType: only.contentType,
			Filters: conditions, After: only.after, Before: only.before, Sort: order,
		}
		if err := req.Check(); err != nil {
			return nil, usageError{err}
		}
		return host.ListAll(ctx, a.engines(), req)
	}, a.showList)
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the documents",
		Example: `  anole list --filter tags=roadmap --after 2026-01-01 --sort date
  anole list --unread`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if unread {
				return action(a, a.unread, a.showUnread)(cmd, args)
			}
			a.several = true
			return list(cmd, args)
		},
	}
	only.register(cmd.Flags())
	cmd.Flags().Var(oneOf(&order, "source", "date"), "sort", "by source, or the newest first (default source)")
	cmd.Flags().BoolVar(&unread, "unread", false, "list the files that failed or were skipped instead, and why")
	for _, name := range []string{"source", "exclude-source", "content-type", "filter", "after", "before", "sort"} {
		cmd.MarkFlagsMutuallyExclusive("unread", name)
	}
	return cmd
}

func (a *app) showList(r *host.ListReply) {
	width := 0
	for _, d := range r.Documents {
		width = min(max(width, utf8.RuneCountInString(d.DocID)), 60)
	}
	for _, d := range r.Documents {
		a.out.Line(
			term.Cyan(fmt.Sprintf("%-*s", width, term.OneLine(d.DocID))),
			term.Dim(fmt.Sprintf("  %-10s  %s  ", count(d.Chunks, "chunk"), d.Date)),
			term.Plain(term.OneLine(d.Title)),
			term.Dim(strings.TrimRight("  "+term.OneLine(d.Database), " ")),
		)
	}
	a.warn(r.Warnings)
}

type unreadReply struct {
	Unread []host.UnreadFile `json:"unread"`
}

func (a *app) unread(ctx context.Context, _ []string) (unreadReply, error) {
	files, err := a.engine.Unread(ctx)
	return unreadReply{append([]host.UnreadFile{}, files...)}, err
}

func (a *app) showUnread(r unreadReply) {
	if len(r.Unread) == 0 {
		a.err.Line(term.Plain("Every file was read."))
	}
	for _, file := range r.Unread {
		a.out.Line(term.Cyan(term.OneLine(file.Source)), term.Plain(": "+term.OneLine(file.Reason)))
		a.out.Line(term.Dim("   " + term.OneLine(file.Remedy)))
	}
}
