package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/internal/eval"
	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/coderank"
)

type codeOptions struct {
	sets, modes             []string
	peers, ablation, misses bool
}

func (b *bench) codeSuite() *cobra.Command {
	var o codeOptions
	cmd := &cobra.Command{
		Use:   "code CHECKOUTS",
		Short: "Accuracy on source code, against semble and ripgrep",
		Long: "CHECKOUTS is a folder with cobra, flask, rack, redux and bbolt, " +
			"each at the commit or version that its questions name.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return forEach(o.sets, func(set string) error { return b.codeSet(cmd.Context(), args[0], set, o) })
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&o.sets, "sets", []string{"files", "passages", "own"}, "the `NAMES` of the sets of questions")
	flags.StringSliceVar(&o.modes, "modes", []string{"fulltext", "hybrid"}, "the search `MODES`")
	flags.BoolVar(&o.peers, "peers", true, "measure the peers too")
	flags.BoolVar(&o.ablation, "ablation", false, "also measure anole without each of its rules for code")
	flags.BoolVar(&o.misses, "misses", false, "show the questions that anole does not answer with its first hits")
	cmd.AddCommand(b.ctagsSuite())
	return cmd
}

// A repository is an indexed copy of a checkout, or of a part of one, with the questions about it.
type repository struct {
	// dir is the copy. The database is in it, so that sources are the paths that the labels have.
	dir       string
	engine    *host.Engine
	questions []codeQuestion
}

func (b *bench) codeSet(ctx context.Context, checkouts, set string, o codeOptions) error {
	questions, err := b.codeQuestions(set)
	if err != nil {
		return err
	}
	var repositories []*repository
	for _, group := range byRepository(questions) {
		first := group[0]
		checkout := filepath.Join(checkouts, filepath.Base(first.Repo))
		r, err := b.openRepository(ctx, checkout, first.Root, true)
		if err != nil {
			return err
		}
		defer r.engine.Close()
		r.questions = group
		repositories = append(repositories, r)
	}

	for _, mode := range o.modes {
		if err := b.measureAnole(ctx, set, mode, repositories, o); err != nil {
			return err
		}
	}
	if !o.peers {
		return nil
	}
	return b.measureCodePeers(ctx, set, repositories)
}

func (b *bench) measureAnole(ctx context.Context, set, mode string, repositories []*repository, o codeOptions) error {
	system := "anole-" + mode
	search := func(r *repository, question int) ([]span, error) {
		results, err := r.search(ctx, r.questions[question].Query, mode)
		return spansOf(results), err
	}
	if err := b.measureCode(system, set, repositories, search, o.misses); err != nil {
		return err
	}
	if !o.ablation {
		return nil
	}
	for _, part := range coderank.Parts {
		restore := part.TurnOff()
		err := b.measureCode(system+" without "+part.Name, set, repositories, search, false)
		restore()
		if err != nil {
			return err
		}
	}
	return nil
}

// openRepository indexes the source files under a checkout's root or, if root is empty, the whole checkout.
// The copy and its database stay in the cache, because embedding is most of the work. The caller closes the engine.
func (b *bench) openRepository(ctx context.Context, checkout, root string, embeds bool) (*repository, error) {
	if _, err := os.Stat(checkout); err != nil {
		return nil, fmt.Errorf("%w: check the repository out there", err)
	}
	name := filepath.Base(checkout)
	var request host.IngestRequest
	if root != "" {
		name += "-source"
	}
	if !embeds {
		name += "-keywords"
		request.Settings = map[string]any{"embedder.plugin": "none"}
	}
	dir := filepath.Join(b.cache, "code", name)
	if err := mirrorCheckout(dir, checkout, root); err != nil {
		return nil, err
	}

	engine, err := openEngine(filepath.Join(dir, ".anole"))
	if err != nil {
		return nil, err
	}
	logf("indexing %s", dir)
	request.Paths = []string{dir}
	if _, err := engine.Ingest(ctx, request); err != nil {
		_ = engine.Close()
		return nil, err
	}
	return &repository{dir: dir, engine: engine}, nil
}

func (r *repository) search(ctx context.Context, query, mode string) ([]host.Result, error) {
	request := host.SearchRequest{Query: query, Mode: mode, TopK: eval.Depth, Explain: true}
	return searchStrictly(ctx, r.engine, request)
}

func spansOf(results []host.Result) (spans []span) {
	for _, result := range results {
		spans = append(spans, span{Path: result.Document.Source, Lines: result.Lines})
	}
	return spans
}

// A codeSearch returns the hits for the question at an index of a repository's questions.
type codeSearch func(r *repository, question int) ([]span, error)

// measureCode records a system's mean over each set, and over each kind of question in it.
func (b *bench) measureCode(system, set string, repositories []*repository, search codeSearch, showMisses bool) error {
	values := map[string][]float64{}
	for _, r := range repositories {
		for i, q := range r.questions {
			hits, err := search(r, i)
			if err != nil {
				return fmt.Errorf("%s: %w", system, err)
			}
			ranks := q.ranksIn(hits)
			metric := set + "_" + q.Kind + "_mrr_at_10"
			value := reciprocalRank(ranks)
			if set == "files" {
				metric = set + "_ndcg_at_10"
				value = ndcg(ranks, len(q.labels))
			}
			values[metric] = append(values[metric], value)
			if showMisses && value < 1 {
				logf("%.2f %q wants %v, and got %v", value, q.Query, q.labels, hits[:min(len(hits), 5)])
			}
		}
	}
	for _, metric := range slices.Sorted(maps.Keys(values)) {
		b.record(system, metric, mean(values[metric]))
	}
	return nil
}
