package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
)

func (a *app) doctorCommand() *cobra.Command {
	var repair bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the database, plugins, runtime, models and cache",
		Long: `Read every record of the database, try its plugins and models, and say how to mend
each fault. A damaged index is rebuilt. Nothing is downloaded.

The exit status is 1 if a check is an error, and 0 if there are only warnings.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, err := a.open(cmd, nil)
			if err != nil {
				return err
			}
			diagnosis, err := a.engine.Doctor(ctx, repair)
			if err != nil {
				return err
			}
			return a.printOutcome(diagnosis, func() { a.showDiagnosis(diagnosis) }, diagnosis.OK, errReported)
		},
	}
	cmd.Flags().BoolVar(&repair, "repair", false,
		"replace a damaged store by what is whole in it, and keep the old file")
	return cmd
}

func (a *app) showDiagnosis(d *host.Diagnosis) {
	a.stdout.Line(term.Cyan(term.OneLine(d.Database)))
	colours := map[string]func(string) term.Span{"ok": term.Green, "warning": term.Yellow, "error": term.Red}
	const indent = "\n                  "
	for _, c := range d.Checks {
		text := c.Message
		if c.Code != "" {
			text += " [" + c.Code + "]"
		}
		text = strings.ReplaceAll(strings.TrimSpace(text+"\n"+c.Remedy), "\n", indent)
		status := colours[c.Status](fmt.Sprintf("%-8s", c.Status))
		a.stdout.Line(status, term.Bold(fmt.Sprintf("%-10s", c.Name)), term.Plain(text))
	}
}
