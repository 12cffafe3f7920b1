package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

func init() { suites = append(suites, rerankSuite) }

// unreranked is the strategy that the others are compared with.
const unreranked = "disabled"

type rerankRun struct {
	serversRun
	binary, embedder string
	modules          []string
	strategies       []string
}

func rerankSuite(b *bench) *cobra.Command {
	r := &rerankRun{serversRun: serversRun{bench: b}}
	cmd := &cobra.Command{
		Use:   "rerank",
		Short: "What a reranker adds to a search over MCP",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return r.run(cmd.Context()) },
	}
	flags := cmd.Flags()
	flags.StringVar(&r.binary, "anole", "./anole", "the `BINARY` to measure")
	flags.StringVar(&r.embedder, "embedder", "onnx", "the embedder's `NAME`")
	flags.StringSliceVar(&r.modules, "install", nil, "the `FILES` of plugins to install first")
	flags.StringSliceVar(&r.strategies, "rerankers", []string{"metadata"}, "the `NAMES` to measure")
	flags.BoolVar(&r.reuse, "reuse", false, "keep the database of the last run, which must be of the same version")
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
	if !r.reuse {
		if err := os.RemoveAll(database); err != nil {
			return err
		}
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
	strategies := append([]string{unreranked}, r.strategies...)
	wall := map[string][]float64{}
	processor := map[string][]float64{}
	for i, query := range queries {
		// Whichever came first would otherwise pay for the query's vector.
		if _, _, err := timeSearch(server, query, unreranked); err != nil {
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
				wall[strategy] = append(wall[strategy], onClock.Seconds()*1000)
				processor[strategy] = append(processor[strategy], onProcessor.Seconds()*1000)
			}
		}
	}
	middle := func(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }
	r.record(unreranked, "search_p50_ms", middle(wall[unreranked]))
	r.record(unreranked, "processor_p50_ms", middle(processor[unreranked]))
	for _, strategy := range r.strategies {
		r.record(strategy, "added_p50_ms", middle(wall[strategy])-middle(wall[unreranked]))
		r.record(strategy, "added_processor_p50_ms", middle(processor[strategy])-middle(processor[unreranked]))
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

// processorTime sums what the threads of a process, and of all below it, have used. It is zero except on Linux.
func processorTime(pid int) (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*", pid))
	for _, thread := range threads {
		// A thread may end meanwhile, and then adds nothing.
		counters, _ := os.ReadFile(thread + "/schedstat")
		first, _, _ := strings.Cut(string(counters), " ")
		nanoseconds, _ := strconv.ParseInt(first, 10, 64)
		total += time.Duration(nanoseconds)

		children, _ := os.ReadFile(thread + "/children")
		for child := range strings.FieldsSeq(string(children)) {
			pid, _ := strconv.Atoi(child)
			total += processorTime(pid)
		}
	}
	return total
}
