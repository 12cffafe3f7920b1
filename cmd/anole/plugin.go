package main

import (
	"context"
	"fmt"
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
	return parent("plugin", "Write, test and install plugins",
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
					a.out.Line(term.Bold(string(p.Kind) + "s"))
				}
				a.showPlugin(p)
			}
		}),
	}
}

func (a *app) pluginInstallCommand() *cobra.Command {
	var interpreter string
	cmd := &cobra.Command{
		Use:   "install FILE",
		Short: "Install a Wasm file or a program in the database",
		Long: `Install a plugin in the database, pinned by its SHA-256. Installing it again
replaces it, and the next ingest or sync redoes the documents that it affects.

A Wasm file is copied into the database and runs in the sandbox. Any other FILE is
a program: it stays where it is and runs with your rights, starting now.`,
		Example: `  anole plugin install subtitles/subtitles.wasm
  anole plugin install --interpreter .venv/bin/python mail.py`,
		Args: needs("a FILE", 1),
		RunE: action(a, func(ctx context.Context, args []string) (*host.InstallReply, error) {
			return a.engine.InstallPlugin(ctx, host.InstallRequest{Path: args[0], Interpreter: interpreter})
		}, func(r *host.InstallReply) {
			a.warn(r.Warnings)
			verb := "Installed "
			if r.Replaced {
				verb = "Replaced "
			}
			a.out.Line(term.Green(verb+r.Module), term.Plain(" in "+r.Database))
			for _, p := range r.Plugins {
				a.showPlugin(p)
				a.out.Line(term.Plain("    " + nextStep(p)))
			}
		}),
	}
	cmd.Flags().StringVar(&interpreter, "interpreter", "", "the `PROGRAM` that runs FILE, if FILE is a script")
	return cmd
}

func (a *app) pluginRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove NAME",
		Short: "Remove an installed plugin, and any others of its module",
		Args:  needs("a NAME", 1),
		RunE: action(a, func(ctx context.Context, args []string) (*host.InstallReply, error) {
			return a.engine.RemovePlugin(ctx, args[0])
		}, func(r *host.InstallReply) {
			a.warn(r.Warnings)
			a.out.Line(term.Green("Removed "+r.Module), term.Plain(" from "+r.Database))
		}),
	}
}

func (a *app) showPlugin(p host.Plugin) {
	origin := "stock"
	if p.Installed {
		origin = fmt.Sprintf("%s %.12s", p.Module, p.SHA256)
	}
	line := []term.Span{term.Cyan("  " + p.Name), term.Plain(" " + p.Version), term.Dim("  " + p.Runtime + ", " + origin)}
	if !p.Trusted {
		line = append(line, term.Yellow("  not trusted: see anole trust"))
	} else if p.Selected {
		line = append(line, term.Green("  in use"))
	}
	a.out.Line(line...)
	var settings []string
	for _, s := range p.Settings {
		if s.Default != nil {
			s.Name += fmt.Sprintf("=%v", s.Default)
		}
		settings = append(settings, s.Name)
	}
	for _, detail := range [][2]string{{"", p.Description}, {"files: ", strings.Join(p.Match, " ")}, {"settings: ", strings.Join(settings, " ")}} {
		if detail[1] != "" {
			a.out.Line(term.Dim("    " + term.OneLine(detail[0]+detail[1])))
		}
	}
}

// nextStep says how a newly installed plugin comes to be used.
func nextStep(p host.Plugin) string {
	switch {
	case p.Selected && p.Kind == sdk.KindReranker:
		return "Searches use it from now on."
	case p.Selected:
		return "The next anole ingest or anole sync uses it."
	case p.Kind == sdk.KindLoader:
		return fmt.Sprintf("To use it: anole config set 'loaders.%s.match=*.EXT'", p.Name)
	case p.Kind == sdk.KindReranker:
		return "To use it: anole search QUERY --rerank-strategy " + p.Name
	case p.Kind == sdk.KindCaptioner:
		return "To use it: anole config set captioner.plugin=" + p.Name
	}
	return fmt.Sprintf("To use it: anole ingest PATH --%s %s", p.Kind, p.Name)
}
