// Command bench measures anole and its peers in one run. docs/benchmarks.md has
// the method and the results.
//
// Each suite is a subcommand, in the files that start with its name. The other files have what suites share,
// such as the test collections, the peers' installation and a small MCP client.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/anole/anole/internal/cachedir"
	"github.com/anole/anole/plugins/stock"
)

// row is one measurement.
type row struct {
	System string  `json:"system"`
	Metric string  `json:"metric"`
	Value  float64 `json:"value"`
}

// bench is what the suites share.
type bench struct {
	// data is the folder of public test collections.
	data string
	// cache keeps peers and prepared inputs from one run to the next.
	cache string
	json  bool
	rows  []row
}

func main() {
	stock.Main()

	b := new(bench)
	root := &cobra.Command{Use: "bench SUITE", Short: "Measure anole and its peers in one run", SilenceUsage: true}
	root.PersistentFlags().BoolVar(&b.json, "json", false, "print a list of {system, metric, value}")
	root.PersistentFlags().StringVar(&b.data, "data", "../shared/data", "the `DIR` of test collections")
	root.PersistentPreRunE = func(*cobra.Command, []string) (err error) {
		b.cache, err = cachedir.Path("bench")
		return err
	}
	root.PersistentPostRunE = func(*cobra.Command, []string) error { return b.print() }
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(
		b.ablationSuite(), b.codeSuite(), b.coverageSuite(), b.encoderSuite(), b.filingsSuite(), b.loadersSuite(),
		b.notesSuite(), b.qualitySuite(), b.repliesSuite(), b.rerankSuite(), b.serversSuite(), b.textSuite(),
		b.toolsSuite(), b.vectorsSuite(),
	)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := root.ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}

// record adds a measurement, and shows it at once because suites are slow.
func (b *bench) record(system, metric string, value float64) {
	b.rows = append(b.rows, row{system, metric, value})
	logf("%s %s = %.4g", system, metric, value)
}

// forEach measures each of some named things, such as collections, and stops at the first that fails.
func forEach(names []string, measure func(name string) error) error {
	for _, name := range names {
		if err := measure(name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func logf(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

func (b *bench) print() error {
	if b.json {
		return json.NewEncoder(os.Stdout).Encode(b.rows)
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, r := range b.rows {
		fmt.Fprintf(w, "%s\t%s\t%.5g\n", r.System, r.Metric, r.Value)
	}
	return w.Flush()
}
