package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
	"github.com/anole/anole/host/mcp/compat"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/plugins/stock"
)

// app is what all commands share: the global flags, the engine and the two streams.
type app struct {
	databases            []string
	json, quiet, verbose bool

	// accepted says that cobra accepted the command line, so a later error is not one of parsing.
	accepted bool
	// serving says that stdout belongs to the MCP client.
	serving bool
	// manyDatabases says that the command takes --db more than once.
	manyDatabases bool
	// pathsOnly says that the command sees only the documents under its PATHs, as a server and a search do.
	pathsOnly bool

	// compatName and visibility are flags of serve. They are here because opening the database depends on them.
	compatName, visibility string
	// compatConfig is the configuration of the server that --compat names.
	compatConfig *compat.Config

	// engine is the first database, and others are those of any further --db.
	engine *host.Engine
	others []*host.Engine

	stdout, stderr *term.Printer
	meter          *term.Meter
}

func newApp() *app {
	return &app{stdout: term.New(os.Stdout), stderr: term.New(os.Stderr), meter: term.NewMeter(os.Stderr)}
}

// open opens the database for the given PATHs, and returns a context that shows progress.
func (a *app) open(cmd *cobra.Command, paths []string) (context.Context, error) {
	if len(a.databases) > 1 && !a.manyDatabases {
		return nil, invalidUsage("Give --db once.", "%s works on one database at a time", cmd.Name())
	}
	if slices.Contains(a.databases, "") {
		// A script whose variable is unset must not end up working on the nearest database.
		return nil, invalidUsage("Name a folder, or leave --db out.", "--db is empty")
	}

	servesOnlySites := len(a.compatConfig.Sites) > 0 && len(paths) == 0
	opts := host.Options{
		Modules:  stock.Modules(),
		Log:      a.logger(),
		Serving:  a.serving,
		Defaults: a.compatConfig.Defaults(servesOnlySites),
		Catalog:  a.compatConfig.Catalog(a.visibility),
	}
	if len(a.databases) > 0 {
		opts.Database = a.databases[0]
	}
	localPaths := slices.DeleteFunc(slices.Clone(paths), host.IsAddress)
	if a.pathsOnly {
		opts.Paths = paths
	} else if len(localPaths) > 0 {
		opts.Near = localPaths[0]
	}
	if err := a.compatConfig.Locate(&opts); err != nil {
		return nil, err
	}

	engine, err := host.Open(opts)
	if err != nil {
		return nil, asUsage(err)
	}
	a.engine = engine
	isNamed := opts.Database != "" || os.Getenv("ANOLE_DB") != ""
	if !isNamed && len(localPaths) > 0 && !a.quiet {
		a.warnOfSurprisingDatabase(localPaths[0])
	}
	if err := a.openOthers(opts); err != nil {
		return nil, err
	}

	if a.quiet || a.serving {
		return cmd.Context(), nil
	}
	return host.WithProgress(cmd.Context(), a.showProgress), nil
}

func (a *app) showProgress(p host.Progress) {
	unit := cmp.Or(p.Unit, "files")
	if p.Bytes {
		unit = term.Bytes
	}
	a.meter.Show(p.Task, p.Done, p.Total, unit)
}

// openOthers opens each further --db once, however it is spelt.
func (a *app) openOthers(opts host.Options) error {
	opts.Catalog.Folders = nil
	for _, database := range a.databases[min(1, len(a.databases)):] {
		opts.Database = database
		other, err := host.Open(opts)
		if err != nil {
			return err
		}
		isSame := func(e *host.Engine) bool { return e.Database() == other.Database() }
		if slices.ContainsFunc(a.engines(), isSame) {
			_ = other.Close() // The duplicate has started nothing.
			continue
		}
		a.others = append(a.others, other)
	}
	return nil
}

func (a *app) engines() []*host.Engine { return append([]*host.Engine{a.engine}, a.others...) }

func (a *app) logger() *slog.Logger {
	level := slog.LevelError
	if a.verbose {
		level = slog.LevelDebug
	} else if a.serving && !a.quiet {
		level = slog.LevelInfo
	}
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
}

func (a *app) close() {
	a.meter.Clear()
	if a.engine == nil {
		return
	}
	for _, engine := range a.engines() {
		_ = engine.Close() // Nothing is buffered, so there is nothing to lose.
	}
	a.engine = nil
	a.others = nil
}

// action makes the common kind of command, which opens the database, gets a reply and prints it.
func action[R any](
	a *app, get func(ctx context.Context, args []string) (R, error), show func(R),
) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		ctx, err := a.open(cmd, nil)
		if err != nil {
			return err
		}
		reply, err := get(ctx, args)
		if err != nil {
			return err
		}
		return a.print(reply, func() { show(reply) })
	}
}

// print writes a reply as JSON, or else calls show.
func (a *app) print(reply any, show func()) error {
	a.meter.Clear()
	if !a.json {
		show()
		return a.stdout.Err()
	}
	if err := a.stdout.JSON(reply); err != nil {
		return fmt.Errorf("write the reply: %w", err)
	}
	return nil
}

// printOutcome prints a reply, and then returns failure if the work that it reports did not succeed.
func (a *app) printOutcome(reply any, show func(), succeeded bool, failure error) error {
	err := a.print(reply, show)
	if err != nil || succeeded {
		return err
	}
	return failure
}

func (a *app) warn(warnings []string) {
	a.meter.Clear()
	for _, w := range warnings {
		a.stderr.Line(term.Yellow("warning: "), term.Plain(w))
	}
}

// fail reports an error on stderr. With --json it also writes the error to stdout, for programs.
func (a *app) fail(e *fault.Error) {
	if a.json && !a.serving {
		_ = a.print(e, nil) // If this write fails, stderr still gets the error.
	}
	a.stderr.Line(term.Red("error: "), term.Plain(e.Message), term.Dim(" ["+e.Code+"]"))
	a.stderr.Line(term.Plain(e.Resolution.Action))
	for _, option := range e.Resolution.Options {
		a.stderr.Line(term.Plain("  - " + option))
	}
}

// plural returns "1 chunk" or "2 chunks".
func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
