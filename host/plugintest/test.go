package plugintest

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/anole/anole/sdk"
)

// The statuses of a [Check].
const (
	Passed  = "passed"
	Warning = "warning"
	Failed  = "failed"
)

// Report is the outcome of [Test]. It is a Success if no check failed.
type Report struct {
	Success bool    `json:"success"`
	Checks  []Check `json:"checks"`
}

// Check is one thing that was asked of a Plugin, written KIND/NAME.
type Check struct {
	Plugin string `json:"plugin"`
	Name   string `json:"name"`
	Status string `json:"status"`
	// Problems say what went wrong, and on which input.
	Problems []string `json:"problems,omitempty"`
	// Advice says why it matters, or how to mend it.
	Advice string `json:"advice,omitempty"`
}

// Test runs the conformance suite. Samples are paths of files that the plugin
// must accept. Without any, those in a folder testdata beside it are used.
func Test(ctx context.Context, t Target, samples ...string) (*Report, error) {
	b, err := open(ctx, t)
	if err != nil {
		return nil, err
	}
	defer b.workers.Close()
	named := len(samples) > 0
	if !named && !b.isStock {
		folder := filepath.Join(filepath.Dir(t.File), "testdata")
		entries, _ := os.ReadDir(folder) // there need be none
		for _, e := range entries {
			if e.Type().IsRegular() && !strings.HasPrefix(e.Name(), ".") {
				samples = append(samples, filepath.Join(folder, e.Name()))
			}
		}
	}
	files := make([]sdk.File, len(samples))
	for i, path := range samples {
		if files[i], err = readFile(path); err != nil {
			return nil, err
		}
	}
	report := &Report{Success: true}
	for _, s := range b.subjects {
		e := &exam{subject: s, bench: b, report: report, samples: files, named: named}
		e.take(ctx)
	}
	return report, ctx.Err()
}

// exam puts one plugin through its checks.
type exam struct {
	*subject
	bench   *bench
	report  *Report
	samples []sdk.File
	// named says that the user named the samples, so that all are meant for the plugin.
	named bool
}

// record adds a check, which has the given status if there are problems.
func (e *exam) record(name, status, advice string, problems ...string) bool {
	check := Check{Plugin: e.String(), Name: name, Status: Passed}
	if len(problems) > 0 {
		check.Status, check.Problems, check.Advice = status, problems, advice
	}
	e.report.Checks = append(e.report.Checks, check)
	e.report.Success = e.report.Success && check.Status != Failed
	return len(problems) == 0
}

func (e *exam) take(ctx context.Context) {
	const describes = "describes itself"
	switch name := e.info.Name; {
	case !e.bench.isStock && e.bench.stock(e.kind, name) != nil:
		e.record(describes, Failed, "It cannot be installed until it has another name.", "a stock "+string(e.kind)+" has this name")
	case e.info.Description == "":
		e.record(describes, Warning, "anole plugin list shows it to users.", "it has no description")
	default:
		e.record(describes, Passed, "")
	}
	if err := e.prepare(ctx, sdk.Fetch); err != nil {
		e.record("gets ready", Failed, "If it needs settings, give them with --set KEY=VALUE.", err.Error())
		return
	}
	switch e.kind {
	case sdk.KindLoader:
		e.loader(ctx)
	case sdk.KindChunker:
		e.chunker(ctx)
	case sdk.KindEmbedder:
		e.embedder(ctx)
	case sdk.KindReranker:
		e.reranker(ctx)
	case sdk.KindCaptioner:
		e.captioner(ctx)
	}
}
