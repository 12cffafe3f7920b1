package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
)

func (a *app) statsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stats",
		Short: "Show where the database is and what it holds",
		Args:  cobra.NoArgs,
		RunE: action(a, func(ctx context.Context, _ []string) (*host.Stats, error) {
			return a.engine.Stats(ctx)
		}, a.showStats),
	}
}

func (a *app) showStats(s *host.Stats) {
	row := func(label string, values ...string) {
		for _, value := range values {
			if value != "" {
				a.stdout.Line(term.Bold(fmt.Sprintf("%-12s", label)), term.Plain(term.OneLine(value)))
				label = ""
			}
		}
	}
	model := s.Model
	if s.ModelDimensions > 0 {
		model += fmt.Sprintf(" (%d dimensions)", s.ModelDimensions)
	}
	row("Database", s.Database)
	row("About", s.Description)
	row("Paths", s.Paths...)
	row("Mode", s.Mode)
	row("Model", model)
	row("Documents", fmt.Sprint(s.TotalDocuments))
	row("File types", strings.Join(formatCounts(s.FileTypes), ", "))
	row("Chunks", fmt.Sprintf("%d (%d with vectors)", s.TotalChunks, s.EmbeddedChunks))
	row("Skipped", formatCounts(s.SkippedFiles)...)
	row("Failed", formatCounts(s.FailedFiles)...)
	a.warn(s.Warnings)
}

// formatCounts returns a line such as "3 pdf" for each name, in order.
func formatCounts(counts map[string]int) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(counts[name], " ", name)))
	}
	return lines
}
