package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/internal/eval"
)

type rerankRun struct {
	// The pages and the queries are those of the servers suite.
	serversRun
	binary, embedder string
	modules          []string
	strategies       []string
}

func (b *bench) rerankSuite() *cobra.Command {
	r := &rerankRun{serversRun: serversRun{bench: b}}
	cmd := &cobra.Command{
		Use:   "rerank",
		Short: "What a reranker adds to a search over MCP",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return r.run(cmd.Context()) },
	}
	flags := cmd.Flags()
	flags.StringVar(&r.binary, "binary", "./anole", "the `PROGRAM` to measure")
	flags.StringVar(&r.embedder, "embedder", "onnx", "the embedder's `NAME`")
	flags.StringSliceVar(&r.modules, "install", nil, "the `FILES` of plugins to install first")
	flags.StringSliceVar(&r.strategies, "rerankers", []string{"metadata"}, "the `NAMES` to measure")
	return cmd
}

func (r *rerankRun) run(ctx context.Context) error {
	if err := r.copyPages(ctx); err != nil {
		return err
	}
	queries, err := r.queries()
	if err != nil {
		return err
	}
	database := filepath.Join(r.cache, "rerank-db-"+filepath.Base(r.binary))
	if err := r.prepare(ctx, database); err != nil {
		return err
	}
	server, err := connect(exec.CommandContext(ctx, r.binary, "serve", "--read-only", "--db", database))
	if err != nil {
		return err
	}
	defer server.close()
	if r.embedder != "none" {
		if err := awaitModel(server); err != nil {
			return err
		}
	}
	return r.measure(server, queries)
}

func (r *rerankRun) prepare(ctx context.Context, database string) error {
	if err := os.RemoveAll(database); err != nil {
		return err
	}
	commands := [][]string{{"ingest", r.docs, "--embedder", r.embedder}}
	for _, module := range r.modules {
		commands = append(commands, []string{"plugin", "install", module})
	}
	for _, args := range commands {
		out, err := exec.CommandContext(ctx, r.binary, append(args, "--db", database)...).CombinedOutput()
		if err != nil {
			return fmt.Errorf("%v: %w\n%s", args, err, out)
		}
	}
	return nil
}

// measure asks each query with every strategy in turn, so that whatever else the machine does falls on all alike.
func (r *rerankRun) measure(server *session, queries []string) error {
	strategies := append([]string{eval.NoReranker}, r.strategies...)
	wall := map[string][]float64{}
	processor := map[string][]float64{}
	for i, query := range queries {
		// The strategy that comes first would otherwise pay for the query's vector.
		if _, _, err := timeSearch(server, query, eval.NoReranker); err != nil {
			return err
		}
		for turn := range strategies {
			strategy := strategies[(i+turn)%len(strategies)]
			onClock, onProcessor, err := timeSearch(server, query, strategy)
			if err != nil {
				return err
			}
			// The first query starts the workers.
			if i > 0 {
				wall[strategy] = append(wall[strategy], milliseconds(onClock))
				processor[strategy] = append(processor[strategy], milliseconds(onProcessor))
			}
		}
	}

	baseWall := median(wall[eval.NoReranker])
	baseProcessor := median(processor[eval.NoReranker])
	r.record(eval.NoReranker, "search_p50_ms", baseWall)
	r.record(eval.NoReranker, "processor_p50_ms", baseProcessor)
	for _, strategy := range r.strategies {
		r.record(strategy, "added_p50_ms", median(wall[strategy])-baseWall)
		r.record(strategy, "added_processor_p50_ms", median(processor[strategy])-baseProcessor)
	}
	return nil
}

func timeSearch(server *session, query, strategy string) (onClock, onProcessor time.Duration, err error) {
	before := processorTime(server.cmd.Process.Pid)
	start := time.Now()
	reply, err := server.call("search", map[string]any{"query": query, "rerank_strategy": strategy})
	onClock = time.Since(start)
	if err == nil && strings.Contains(reply, "not reranked") {
		err = fmt.Errorf("%s failed: %s", strategy, reply)
	}
	return onClock, processorTime(server.cmd.Process.Pid) - before, err
}
