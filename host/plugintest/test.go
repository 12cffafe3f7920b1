package plugintest

import (
	"context"
	"os"
	"path/filepath"
	"slices"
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

// Test runs the conformance suite. Samples are what the plugin must accept: the paths of files, and for a source
// addresses, or folders to serve as sites. Without any, those in a folder testdata beside the plugin are used.
func Test(ctx context.Context, t Target, samples ...string) (*Report, error) {
	b, err := open(ctx, t)
	if err != nil {
		return nil, err
	}
	defer b.workers.Close()

	common := exam{bench: b, report: &Report{Success: true}, named: len(samples) > 0}
	if !common.named && !b.isStock {
		samples = testdataBeside(t.File)
	}
	for _, sample := range samples {
		if slices.ContainsFunc(b.subjects, func(s *subject) bool { return s.lists(sample) }) {
			common.addresses = append(common.addresses, sample)
			continue
		}
		if !common.named && isFolder(sample) {
			continue
		}
		file, err := readFile(sample)
		if err != nil {
			return nil, err
		}
		common.samples = append(common.samples, file)
	}

	for _, s := range b.subjects {
		if err := s.configure(t.Settings); err != nil {
			return nil, err
		}
	}
	for _, s := range b.subjects {
		e := common
		e.subject = s
		e.take(ctx)
	}
	return common.report, ctx.Err()
}

// testdataBeside returns the files in the folder testdata beside a plugin, and its folder site.
func testdataBeside(file string) (samples []string) {
	folder := filepath.Join(filepath.Dir(file), "testdata")
	entries, _ := os.ReadDir(folder) // There need be none.
	for _, entry := range entries {
		isFile := entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".")
		if isFile || entry.Name() == "site" {
			samples = append(samples, filepath.Join(folder, entry.Name()))
		}
	}
	return samples
}

// exam puts one plugin through its checks.
type exam struct {
	*subject
	bench   *bench
	report  *Report
	samples []sdk.File
	// addresses are the samples that are for a source.
	addresses []string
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
	case sdk.KindSource:
		e.source(ctx)
	case sdk.KindTransformer:
		e.transformer(ctx)
	case sdk.KindExpander:
		e.expander(ctx)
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

// problemIf returns the problems of a check that has only one way to go wrong.
func problemIf(isWrong bool, problem string) []string {
	if isWrong {
		return []string{problem}
	}
	return nil
}
