package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
)

func (a *app) pluginInstallCommand() *cobra.Command {
	var request host.InstallRequest
	cmd := &cobra.Command{
		Use:   "install FILE|URL",
		Short: "Install a Wasm file or a program in the database",
		Long: `Install a plugin in the database, pinned by its SHA-256. Installing it again
replaces it, and the next ingest or sync redoes the documents that it affects.

A Wasm file is copied into the database and runs in the sandbox. Any other FILE is
a program: it stays where it is and runs with your rights, starting now.

A URL must lead to Wasm, over HTTPS or from loopback. Without --sha256, you are
shown its sum and what it offers, and asked.`,
		Example: `  anole plugin install subtitles/subtitles.wasm
  anole plugin install https://example.org/subtitles.wasm --sha256 SUM
  anole plugin install --interpreter .venv/bin/python mail.py`,
		Args: needsOneArg("a FILE or URL"),
	}
	cmd.RunE = action(a, func(ctx context.Context, args []string) (*host.InstallReply, error) {
		// A script whose variable is unset must not install without the check that it meant to make.
		if cmd.Flags().Changed("sha256") && request.SHA256 == "" {
			return nil, fault.Invalid("Give the 64 hexadecimal digits, or leave the flag out.", "--sha256 is empty")
		}
		request.Path = args[0]
		if a.canAsk() {
			request.Confirm = a.confirmInstall
		}
		return a.engine.InstallPlugin(ctx, request)
	}, a.showInstalled)
	cmd.Flags().StringVar(&request.Interpreter, "interpreter", "", "the `PROGRAM` that runs FILE, if FILE is a script")
	cmd.Flags().StringVar(&request.SHA256, "sha256", "", "the `SUM` that the file must have")
	return cmd
}

func (a *app) confirmInstall(ctx context.Context, offer *host.InstallReply) bool {
	a.stderr.Line(term.Plain("The module "), term.Bold(offer.Module), term.Plain(" has the SHA-256"))
	a.stderr.Line(term.Plain("  " + offer.SHA256))
	a.stderr.Line(term.Plain("and offers, in the sandbox:"))
	for _, p := range offer.Plugins {
		a.stderr.Line(term.Plain("  "+string(p.Kind)), term.Cyan(" "+p.Name), term.Plain(" "+term.OneLine(p.Version)))
		showPluginDetails(a.stderr, p)
	}
	if offer.Replaced {
		a.stderr.Line(term.Yellow("It would replace the installed module of that name."))
	}
	for _, warning := range offer.Warnings {
		a.stderr.Line(term.Yellow(term.OneLine(warning)))
	}
	return a.confirm(ctx, "Install it? [y/N]")
}

func (a *app) showInstalled(r *host.InstallReply) {
	a.warn(r.Warnings)
	verb := "Installed "
	if r.Replaced {
		verb = "Replaced "
	}
	a.stdout.Line(term.Green(verb+r.Module), term.Plain(" in "+r.Database))
	for _, p := range r.Plugins {
		a.showPlugin(p)
		a.stdout.Line(term.Plain("    " + nextStep(p)))
	}
}
