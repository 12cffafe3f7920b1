package main

import (
	"bytes"
	"context"
	"errors"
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
	var forceRebuild bool
	set := &cobra.Command{
		Use:   "set KEY=VALUE...",
		Short: "Change settings",
		Long: `Change settings. Searches follow at once. A change to a loader or the chunker
applies to each file at its next ingest; 'anole sync' does them all.`,
		Example: `  anole config set description="Team handbook" fulltext.language=spanish
  anole config set chunker.plugin=words chunker.size=120`,
		Args: needs("KEY=VALUE", 0),
	}
	failed := 0
	change := action(a, func(ctx context.Context, args []string) (map[string]any, error) {
		settings, err := pairs(args)
		if err != nil {
			return nil, err
		}
		reply, err := a.engine.Ingest(ctx, host.IngestRequest{Settings: settings, ForceRebuild: forceRebuild})
		if err != nil {
			return nil, err
		}
		a.warn(reply.Warnings)
		a.showFailed(a.err, reply.Errors)
		failed = reply.DocumentErrors
		return a.engine.Config(ctx)
	}, a.showConfig)
	set.RunE = func(cmd *cobra.Command, args []string) error {
		if err := change(cmd, args); err != nil || failed == 0 {
			return err
		}
		return errPartial
	}
	set.Flags().BoolVar(&forceRebuild, "force-rebuild", false, "make the database anew; needed to change its model")
	return parent("config", "Show or change the database's settings", show, set)
}

func (a *app) showConfig(settings map[string]any) {
	text, err := toml.Marshal(settings)
	if err != nil {
		a.warn([]string{"the settings have no TOML form; use --json: " + err.Error()})
		return
	}
	a.out.Line(term.Plain(strings.TrimSpace(string(text))))
}

func readConfig(path string) (map[string]any, error) {
	data, err := os.ReadFile(userpath.Expand(path))
	if err != nil {
		return nil, fault.Invalid("Check the path given to --config.", "read the settings: %w", err)
	}
	settings := map[string]any{}
	err = toml.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &settings)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := bad.Position()
		return nil, fault.Invalid("Correct the file; anole config show prints an example.", "%s:%d:%d: %w", path, line, column, err)
	} else if err != nil {
		return nil, fault.Invalid("Correct the file; anole config show prints an example.", "%s: %w", path, err)
	}
	return settings, nil
}
