package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/internal/eval"
	"github.com/anole/anole/host"
	"github.com/anole/anole/sdk"
)

type evalFlags struct {
	ingestFlags
	questions, split  string
	modes, strategies []string
}

func (a *app) evalCommand() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:   "eval DIR | --questions FILE",
		Short: "Measure how well searches answer labelled questions",
		Long: `Measure each search mode and reranker, by document, and list what they miss.

DIR is a BEIR folder. It is indexed into a temporary database, or into the one
that --db names, which later runs reuse. --questions searches the current
database instead; each line of FILE is {"question": "...", "sources": ["a.md"]}.`,
		Example: `  anole eval --questions questions.jsonl
  anole eval scifact --db scifact-db --rerank-strategy disabled`,
		Args: f.check,
		RunE: func(cmd *cobra.Command, args []string) error { return a.runEval(cmd, &f, args) },
	}
	flags := cmd.Flags()
	f.registerSettings(flags)
	flags.StringVar(&f.questions, "questions", "", "a JSON Lines `FILE` of questions for the current database")
	flags.StringVar(&f.split, "split", "", "the `NAME` of the qrels file (default test), or of the questions' split")
	flags.StringSliceVar(&f.modes, "search-mode", []string{"fulltext", "vector", "hybrid"}, "the `MODES` to measure")
	flags.StringSliceVar(&f.strategies, "rerank-strategy", nil,
		"the rerankers to measure on the last mode, by `NAME`, or disabled (default: all)")
	return cmd
}

func (f *evalFlags) check(_ *cobra.Command, args []string) error {
	hasDir := len(args) == 1
	hasQuestions := f.questions != ""
	hasSettings := cmp.Or(f.mode, f.embedder, f.model, f.chunker, f.config) != "" || f.forceRebuild
	switch {
	case len(args) > 1 || hasDir == hasQuestions:
		return errors.New("eval takes either one DIR or --questions FILE")
	case hasQuestions && hasSettings:
		return errors.New("--questions searches the database as it is; change its settings with anole ingest")
	case len(f.modes) == 0:
		return errors.New("--search-mode names no mode")
	}
	for _, mode := range f.modes {
		request := host.SearchRequest{Query: "any", Mode: mode}
		if err := request.Check(); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) runEval(cmd *cobra.Command, f *evalFlags, args []string) error {
	if len(args) > 0 && len(a.databases) == 0 {
		dir, err := os.MkdirTemp("", "anole-eval-")
		if err != nil {
			return err
		}
		defer func() {
			a.close() // Windows cannot remove the files while they are mapped.
			_ = os.RemoveAll(dir)
		}()
		a.databases = []string{filepath.Join(dir, "db")}
	}

	ctx, err := a.open(cmd, nil)
	if err != nil {
		return err
	}
	plugins, err := a.engine.Plugins(ctx)
	if err != nil {
		return err
	}
	rerankers, err := f.rerankers(plugins)
	if err != nil {
		return err
	}
	set, err := a.evalSet(ctx, f, args)
	if err != nil {
		return err
	}

	if !a.quiet {
		set.Progress = func(m eval.Method, done, total int) {
			a.meter.Show(m.String(), int64(done), int64(total), "questions")
		}
	}
	report, err := set.Measure(ctx, eval.Methods(f.modes, rerankers))
	if err != nil {
		return err
	}
	return a.print(report, func() { a.showReport(report) })
}

// rerankers returns the names of the rerankers to measure.
func (f *evalFlags) rerankers(plugins []host.Plugin) ([]string, error) {
	installed, byDefault := rerankerNames(plugins)
	if len(f.strategies) == 0 {
		return byDefault, nil
	}
	chosen := slices.DeleteFunc(f.strategies, func(name string) bool { return name == eval.NoReranker })
	for _, name := range chosen {
		if !slices.Contains(installed, name) {
			choices := strings.Join(append(installed, eval.NoReranker), ", ")
			return nil, invalidUsage("Choose among "+choices+".", "there is no reranker named %q", name)
		}
	}
	return chosen, nil
}

// rerankerNames returns the names of all rerankers, and of those that are measured if the user names none.
func rerankerNames(plugins []host.Plugin) (all, byDefault []string) {
	for _, p := range plugins {
		if p.Kind != sdk.KindReranker {
			continue
		}
		all = append(all, p.Name)
		// A reranker that must be given a server can run only if the database has selected it.
		needsServer := slices.ContainsFunc(p.Settings, func(s sdk.Setting) bool {
			return s.Name == "url" && s.Default == nil
		})
		// text-derived repeats the cross-encoder's scores, which take long and are measured already.
		if p.Name != "text-derived" && (p.Selected || !needsServer) {
			byDefault = append(byDefault, p.Name)
		}
	}
	return all, byDefault
}

func (a *app) evalSet(ctx context.Context, f *evalFlags, args []string) (*eval.Set, error) {
	if f.questions != "" {
		questions, err := eval.ReadQuestions(f.questions, f.split)
		if err != nil {
			return nil, err
		}
		return eval.Against(ctx, a.engine, questions)
	}
	req, err := f.request(nil, a.compatConfig)
	if err != nil {
		return nil, err
	}
	questions, err := eval.ReadBEIR(args[0], f.split)
	if err != nil {
		return nil, err
	}
	return eval.Ingest(ctx, a.engine, args[0], req, questions)
}
