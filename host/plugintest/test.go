package plugintest

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/internal/userpath"
	"github.com/anole/anole/sdk"
)

// These are the statuses of a [Check].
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
	h, err := open(ctx, t)
	if err != nil {
		return nil, err
	}
	defer h.workers.Close()

	common := tester{harness: h, report: &Report{Success: true}, samplesGiven: len(samples) > 0}
	if !common.samplesGiven && !h.isStock {
		samples = testdataBeside(t.File)
	}
	for _, sample := range samples {
		if slices.ContainsFunc(h.subjects, func(s *subject) bool { return s.lists(sample) }) {
			common.addresses = append(common.addresses, sample)
			continue
		}
		if !common.samplesGiven && userpath.IsFolder(sample) {
			continue
		}
		file, err := readFile(sample)
		if err != nil {
			return nil, err
		}
		common.samples = append(common.samples, file)
	}

	for _, s := range h.subjects {
		if err := s.configure(t.Settings); err != nil {
			return nil, err
		}
	}
	for _, s := range h.subjects {
		one := common
		one.subject = s
		one.runChecks(ctx)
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

// A tester puts one plugin through its checks.
type tester struct {
	*subject
	harness *harness
	report  *Report
	samples []sdk.File
	// addresses are the samples that are for a source.
	addresses []string
	// samplesGiven is set if the user named the samples, so that all of them are meant for the plugin.
	samplesGiven bool
}

// record adds a check to the report, and reports whether it passed. If there are problems, it has the given status.
func (t *tester) record(name, status, advice string, problems ...string) bool {
	check := Check{Plugin: t.String(), Name: name, Status: Passed}
	if len(problems) > 0 {
		check.Status = status
		check.Problems = problems
		check.Advice = advice
	}
	t.report.Checks = append(t.report.Checks, check)
	t.report.Success = t.report.Success && check.Status != Failed
	return len(problems) == 0
}

func (t *tester) runChecks(ctx context.Context) {
	const describes = "describes itself"
	switch {
	case !t.harness.isStock && t.harness.stock(t.kind, t.info.Name) != nil:
		t.record(describes, Failed, "It cannot be installed until it has another name.",
			"a stock "+string(t.kind)+" has this name")
	case t.info.Description == "":
		t.record(describes, Warning, "anole plugin list shows it to users.", "it has no description")
	default:
		t.record(describes, Passed, "")
	}
	if err := t.prepare(ctx, sdk.Fetch); err != nil {
		t.record("gets ready", Failed, "If it needs settings, give them with --set KEY=VALUE.", err.Error())
		return
	}
	switch t.kind {
	case sdk.KindLoader:
		t.loader(ctx)
	case sdk.KindSource:
		t.source(ctx)
	case sdk.KindTransformer:
		t.transformer(ctx)
	case sdk.KindExpander:
		t.expander(ctx)
	case sdk.KindChunker:
		t.chunker(ctx)
	case sdk.KindEmbedder:
		t.embedder(ctx)
	case sdk.KindReranker:
		t.reranker(ctx)
	case sdk.KindCaptioner:
		t.captioner(ctx)
	}
}

// problemIf returns the problems of a check that has only one way to go wrong.
func problemIf(isWrong bool, problem string) []string {
	if isWrong {
		return []string{problem}
	}
	return nil
}
