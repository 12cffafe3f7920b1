package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host/plugintest"
	"github.com/anole/anole/plugins/stock"
)

// targetFlags are those of plugin test and plugin run.
type targetFlags struct {
	plugintest.Target
	set []string
}

// addTo registers the flags with a command, and returns that command.
func (f *targetFlags) addTo(timeout time.Duration, cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringVar(&f.Interpreter, "interpreter", "", "the `PROGRAM` that runs FILE, if FILE is a script")
	cmd.Flags().StringVar(&f.Plugin, "plugin", "", "the `NAME` or KIND/NAME of one plugin, if FILE has several")
	cmd.Flags().StringArrayVar(&f.set, "set", nil, "a setting, as `KEY=VALUE`; may be repeated")
	cmd.Flags().DurationVar(&f.Timeout, "timeout", timeout, "the `TIME` that one call may take")
	cmd.Flags().StringVar(&f.TokenEnv, "token-env", "",
		"the environment `VARIABLE` with the token for a source's address")
	cmd.Flags().IntVar(&f.MaxItems, "max-pages", plugintest.DefaultMaxItems, "the `NUMBER` of a source's items to try")
	return cmd
}

func (f *targetFlags) target(file string) (_ plugintest.Target, err error) {
	f.File = file
	f.Stock = stock.Modules()
	f.Settings, err = parsePairs(f.set)
	return f.Target, err
}

func (a *app) pluginTestCommand() *cobra.Command {
	var flags targetFlags
	return flags.addTo(10*time.Second, &cobra.Command{
		Use:   "test FILE [SAMPLE...]",
		Short: "Check that a plugin keeps the contract",
		Long: `Check that a plugin keeps the contract, on ordinary and on odd input. FILE is Wasm,
a program, or the name of a stock plugin. The exit status is 1 if a check fails.

The plugin must accept each SAMPLE, which is a file. An expander gets its lines as
queries. For a source, it is an address, or a folder to serve as a site. The default
is the files in a folder testdata beside FILE, and for a source testdata/site.`,
		Example: "  anole plugin test subtitles/subtitles.wasm films/metropolis.srt",
		Args:    needsArgs("a FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := flags.target(args[0])
			if err != nil {
				return err
			}
			report, err := plugintest.Test(cmd.Context(), target, args[1:]...)
			if err != nil {
				return err
			}
			return a.printOutcome(report, func() { a.showChecks(report) }, report.Success, errReported)
		},
	})
}

func (a *app) showChecks(r *plugintest.Report) {
	marks := map[string]term.Span{
		plugintest.Passed:  term.Green("  ok    "),
		plugintest.Warning: term.Yellow("  warn  "),
		plugintest.Failed:  term.Red("  FAIL  "),
	}
	failed := 0
	for i, c := range r.Checks {
		if i == 0 || r.Checks[i-1].Plugin != c.Plugin {
			a.stdout.Line(term.Bold(c.Plugin))
		}
		a.stdout.Line(marks[c.Status], term.Plain(c.Name))
		for _, problem := range c.Problems {
			a.stdout.Indented(term.Dim("        "), problem)
		}
		if c.Advice != "" {
			a.stdout.Line(term.Dim("        " + c.Advice))
		}
		if c.Status == plugintest.Failed {
			failed++
		}
	}
	if r.Success {
		a.stdout.Line(term.Green("Passed " + plural(len(r.Checks), "check")))
	} else {
		a.stdout.Line(term.Red(fmt.Sprintf("Failed %d of %s", failed, plural(len(r.Checks), "check"))))
	}
}

func (a *app) pluginRunCommand() *cobra.Command {
	var flags targetFlags
	var query string
	// The input may be large, so the default timeout is zero, which gives a call the time that an ingest would.
	cmd := flags.addTo(0, &cobra.Command{
		Use:   "run FILE INPUT",
		Short: "Show what a plugin makes of one input, and what it logs",
		Long: `Show what a plugin makes of INPUT, and what it logs. FILE is Wasm, a program, or the
name of a stock plugin. No database is used.

INPUT is a file, whose name chooses among the loaders in FILE. A reranker gets its
paragraphs as hits that score 0.5. For an expander, INPUT is a query. For a source, it
is an address, or a folder to serve as a site.`,
		Example: `  anole plugin run subtitles/subtitles.wasm films/metropolis.srt
  anole plugin run structure README.md --set size=400
  anole plugin run wiki/wiki.wasm wiki:https://wiki.example.org/
  anole plugin run jargon/jargon.wasm "who owns the db?"`,
		Args: func(cmd *cobra.Command, args []string) error {
			afterFile := args[min(1, len(args)):]
			return needsOneArg("a FILE and an INPUT")(cmd, afterFile)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := flags.target(args[0])
			if err != nil {
				return err
			}
			out, err := plugintest.Run(cmd.Context(), target, args[1], query)
			if err != nil {
				return err
			}
			return a.printOutcome(out, func() { a.showOutput(out) }, out.Error == "", errReported)
		},
	})
	cmd.Flags().StringVar(&query, "query", "", "the `QUERY` for a reranker")
	return cmd
}
