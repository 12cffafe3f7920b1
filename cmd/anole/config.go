package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

func (a *app) configCommand() *cobra.Command {
	show := &cobra.Command{
		Use:   "show",
		Short: "Print the settings as the TOML that --config reads",
		Args:  cobra.NoArgs,
		RunE: action(a, func(ctx context.Context, _ []string) (map[string]any, error) {
			return a.engine.Config(ctx)
		}, a.showConfig),
	}
	return parentCommand("config", "Show or change the database's settings", show, a.configSetCommand())
}

func (a *app) configSetCommand() *cobra.Command {
	var forceRebuild bool
	cmd := &cobra.Command{
		Use:   "set KEY=VALUE...",
		Short: "Change settings",
		Long: `Change settings. Searches follow at once. A change to a loader or the chunker
applies to each file at its next ingest; 'anole sync' does them all.`,
		Example: `  anole config set description="Team handbook" fulltext.language=spanish
  anole config set chunker.plugin=words chunker.size=120`,
		Args: needsArgs("KEY=VALUE"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.setConfig(cmd, args, forceRebuild) },
	}
	cmd.Flags().BoolVar(&forceRebuild, "force-rebuild", false, "make the database anew; needed to change its model")
	return cmd
}

// setConfig changes settings by an ingest without paths, and prints the settings that then hold.
func (a *app) setConfig(cmd *cobra.Command, args []string, forceRebuild bool) error {
	ctx, err := a.open(cmd, nil)
	if err != nil {
		return err
	}
	changes, err := parsePairs(args)
	if err != nil {
		return err
	}
	reply, err := a.engine.Ingest(ctx, host.IngestRequest{Settings: changes, ForceRebuild: forceRebuild})
	if err != nil {
		return err
	}
	a.warn(reply.Warnings)
	showFailed(a.stderr, reply.Errors)

	settings, err := a.engine.Config(ctx)
	if err != nil {
		return err
	}
	return a.printOutcome(settings, func() { a.showConfig(settings) }, reply.DocumentErrors == 0, errPartial)
}

func (a *app) showConfig(settings map[string]any) {
	text, err := toml.Marshal(settings)
	if err != nil {
		a.warn([]string{"the settings have no TOML form; use --json: " + err.Error()})
		return
	}
	a.stdout.Line(term.Plain(strings.TrimSpace(string(text))))
}

func readConfig(path string) (map[string]any, error) {
	data, err := os.ReadFile(userpath.Expand(path))
	if err != nil {
		return nil, fault.Invalid("Check the path given to --config.", "read the settings: %w", err)
	}
	settings := map[string]any{}
	err = toml.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &settings)
	if err == nil {
		return settings, nil
	}
	location := path
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := bad.Position()
		location = fmt.Sprintf("%s:%d:%d", path, line, column)
	}
	return nil, fault.Invalid("Correct the file; anole config show prints an example.", "%s: %w", location, err)
}
