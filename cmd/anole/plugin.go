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
	"github.com/anole/anole/sdk"
)

type pluginList struct {
	Plugins []host.Plugin `json:"plugins"`
}

func (a *app) pluginCommand() *cobra.Command {
	return parentCommand("plugin", "Write, test and install plugins",
		a.pluginListCommand(), a.pluginInstallCommand(), a.pluginRemoveCommand(),
		a.pluginNewCommand(), a.pluginBuildCommand(), a.pluginTestCommand(), a.pluginRunCommand())
}

func (a *app) pluginListCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the installed and the stock plugins, with their settings",
		Args:  cobra.NoArgs,
		RunE: action(a, func(ctx context.Context, _ []string) (pluginList, error) {
			plugins, err := a.engine.Plugins(ctx)
			return pluginList{plugins}, err
		}, func(l pluginList) {
			for i, p := range l.Plugins {
				if i == 0 || l.Plugins[i-1].Kind != p.Kind {
					a.stdout.Line(term.Bold(string(p.Kind) + "s"))
				}
				a.showPlugin(p)
			}
		}),
	}
}

func (a *app) pluginRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove NAME",
		Short: "Remove an installed plugin, and any others of its module",
		Args:  needsOneArg("a NAME"),
		RunE: action(a, func(ctx context.Context, args []string) (*host.InstallReply, error) {
			return a.engine.RemovePlugin(ctx, args[0])
		}, func(r *host.InstallReply) {
			a.warn(r.Warnings)
			a.stdout.Line(term.Green("Removed "+r.Module), term.Plain(" from "+r.Database))
		}),
	}
}

func (a *app) showPlugin(p host.Plugin) {
	origin := "stock"
	if p.Installed {
		origin = fmt.Sprintf("%s %.12s", p.Module, p.SHA256)
	}
	line := []term.Span{
		term.Cyan("  " + p.Name), term.Plain(" " + p.Version), term.Dim("  " + p.Runtime + ", " + origin),
	}
	if !p.Trusted {
		line = append(line, term.Yellow("  not trusted: see anole trust"))
	} else if p.Selected {
		line = append(line, term.Green("  in use"))
	}
	a.stdout.Line(line...)
	showPluginDetails(a.stdout, p)
}

func showPluginDetails(to *term.Printer, p host.Plugin) {
	show := func(label string, words ...string) {
		text := strings.Join(words, " ")
		if text != "" {
			to.Line(term.Dim("    " + term.OneLine(label+text)))
		}
	}
	var settings []string
	for _, s := range p.Settings {
		if s.Default != nil {
			s.Name += fmt.Sprintf("=%v", s.Default)
		}
		settings = append(settings, s.Name)
	}
	show("", p.Description)
	show("files: ", p.Match...)
	show("schemes: ", p.Schemes...)
	for _, winner := range slices.Sorted(maps.Keys(p.LosesTo)) {
		lost := strings.Join(p.LosesTo[winner], " ")
		to.Line(term.Yellow("    " + term.OneLine("loses "+lost+" to "+winner)))
	}
	show("settings: ", settings...)
}

// nextStep says how a newly installed plugin comes to be used.
func nextStep(p host.Plugin) string {
	switch {
	case p.Kind == sdk.KindSource && len(p.Schemes) > 0:
		return fmt.Sprintf("To use it: anole ingest %s:ADDRESS", p.Schemes[0])
	case p.Selected && (p.Kind == sdk.KindReranker || p.Kind == sdk.KindExpander):
		return "Searches use it from now on."
	case p.Selected:
		return "The next anole ingest or anole sync uses it."
	case p.Kind == sdk.KindLoader:
		return fmt.Sprintf("To use it: anole config set 'loaders.%s.match=*.EXT'", p.Name)
	case p.Kind == sdk.KindTransformer:
		// This form adds to the list, and so leaves any other transformer in it.
		return fmt.Sprintf("To use it: anole config set 'transformers.%s.match=*'", p.Name)
	case p.Kind == sdk.KindChunker:
		return fmt.Sprintf("To use it: anole config set chunker.plugin=%s, "+
			"or for some files 'chunkers.%[1]s.match=*.EXT'", p.Name)
	case p.Kind == sdk.KindReranker:
		return "To use it: anole search QUERY --rerank-strategy " + p.Name
	case p.Kind == sdk.KindCaptioner, p.Kind == sdk.KindExpander:
		return fmt.Sprintf("To use it: anole config set %s.plugin=%s", p.Kind, p.Name)
	}
	return fmt.Sprintf("To use it: anole ingest PATH --%s %s", p.Kind, p.Name)
}
