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
	var filters filterFlags
	var unread bool
	list := action(a, func(ctx context.Context, _ []string) (*host.ListReply, error) {
		conditions, err := parseFilters(filters.conditions)
		if err != nil {
			return nil, err
		}
		req := host.ListRequest{
			Source: filters.source, ExcludeSource: filters.excludeSource, ContentType: filters.contentType,
			Filters: conditions, After: filters.after, Before: filters.before, Sort: order,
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
			a.manyDatabases = true
			return list(cmd, args)
		},
	}
	filters.register(cmd.Flags())
	cmd.Flags().Var(oneOf(&order, "source", "date"), "sort", "by source, or the newest first (default source)")
	cmd.Flags().BoolVar(&unread, "unread", false, "list the files that failed or were skipped instead, and why")
	for _, name := range []string{"source", "exclude-source", "content-type", "filter", "after", "before", "sort"} {
		cmd.MarkFlagsMutuallyExclusive("unread", name)
	}
	return cmd
}

// maxIDWidth keeps one long doc id from pushing the other columns of every line off the screen.
const maxIDWidth = 60

func (a *app) showList(r *host.ListReply) {
	width := 0
	for _, d := range r.Documents {
		width = min(max(width, utf8.RuneCountInString(d.DocID)), maxIDWidth)
	}
	for _, d := range r.Documents {
		a.stdout.Line(
			term.Cyan(fmt.Sprintf("%-*s", width, term.OneLine(d.DocID))),
			term.Dim(fmt.Sprintf("  %-10s  %s  ", plural(d.Chunks, "chunk"), d.Date)),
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
	// An empty list must not be null in JSON.
	return unreadReply{append([]host.UnreadFile{}, files...)}, err
}

func (a *app) showUnread(r unreadReply) {
	if len(r.Unread) == 0 {
		a.stderr.Line(term.Plain("Every file was read."))
	}
	for _, file := range r.Unread {
		a.stdout.Line(term.Cyan(term.OneLine(file.Source)), term.Plain(": "+term.OneLine(file.Reason)))
		a.stdout.Line(term.Dim("   " + term.OneLine(file.Remedy)))
	}
}
