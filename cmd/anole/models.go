package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
)

type modelList struct {
	Models []host.Model `json:"models"`
}

func (a *app) modelsCommand() *cobra.Command {
	list := &cobra.Command{
		Use:   "list",
		Short: "List the stock models, and which are on this machine",
		Args:  cobra.NoArgs,
		RunE: action(a, func(ctx context.Context, _ []string) (modelList, error) {
			models, err := a.engine.Models(ctx)
			return modelList{models}, err
		}, func(l modelList) {
			for _, m := range l.Models {
				a.showModel(&m)
			}
		}),
	}
	pull := &cobra.Command{
		Use:   "pull [NAME]",
		Short: "Download a model and its runtime, for use offline",
		Long: `Download a model and its runtime. NAME is a stock model, or a sentence model of the hub as
OWNER/NAME. Without NAME, it is the database's model, or else the default.`,
		Args: cobra.MaximumNArgs(1),
		RunE: action(a, func(ctx context.Context, args []string) (*host.Model, error) {
			return a.engine.Pull(ctx, strings.Join(args, ""))
		}, a.showModel),
	}
	return parentCommand("models", "List or download models", list, pull)
}

func (a *app) showModel(m *host.Model) {
	facts := []string{string(m.Kind)}
	if m.IsDefault {
		facts[0] = "default " + facts[0]
	}
	if m.Dimensions > 0 {
		facts = append(facts, plural(m.Dimensions, "dimension"))
	}
	if m.Bytes > 0 {
		facts = append(facts, fmt.Sprintf("%.0f MB", float64(m.Bytes)/1e6))
	}
	state := term.Dim("  not downloaded")
	if m.Downloaded {
		state = term.Green("  downloaded")
	}
	a.stdout.Line(term.Cyan(m.Name), term.Plain("  "+strings.Join(facts, ", ")), state)
	if m.Description != "" {
		a.stdout.Line(term.Dim("  " + m.Description))
	}
}
