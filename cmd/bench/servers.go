package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/spf13/cobra"
)

const (
	// serverHits is how many hits each search asks for.
	serverHits = 10
	// minReplyBytes is far less than that many hits take, so a shorter reply has found nothing.
	minReplyBytes = 500
	// Each round starts a server, and makes a first search and then some warm searches.
	serverRounds = 5
	warmSearches = 40
)

// serverFolders are what each server ingests. They are in the docs-conceptual folder of the PowerShell pages.
var serverFolders = []string{"security", "samples", "install"}

type serversRun struct {
	*bench
	verbose bool
	// docs is the folder that has the pages.
	docs  string
	pages []page
}

func (b *bench) serversSuite() *cobra.Command {
	r := &serversRun{bench: b}
	var systems []string
	cmd := &cobra.Command{
		Use:   "servers",
		Short: "Ingest, start-up, latency and memory over MCP, against mcp-local-rag and chroma-mcp",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return r.compare(cmd.Context(), systems)
		},
	}
	cmd.Flags().StringSliceVar(&systems, "systems", []string{"anole", "mcp-local-rag", "chroma-mcp"},
		"the servers to run")
	cmd.Flags().BoolVar(&r.verbose, "verbose", false, "show the servers' logs")
	return cmd
}

func (r *serversRun) compare(ctx context.Context, systems []string) error {
	if err := r.copyPages(ctx); err != nil {
		return err
	}
	known := map[string]func(context.Context) (mcpServer, error){
		"anole": r.anoleServer, "mcp-local-rag": r.localRAGServer, "chroma-mcp": r.chromaServer,
	}
	var servers []mcpServer
	for _, name := range systems {
		if known[name] == nil {
			return fmt.Errorf("there is no server %q", name)
		}
		s, err := known[name](ctx)
		if err == nil {
			err = r.fill(s)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		servers = append(servers, s)
	}
	queries, err := r.queries()
	if err != nil {
		return err
	}

	samples := map[string]map[string][]float64{}
	for _, s := range servers {
		samples[s.name] = map[string][]float64{}
	}
	// The servers take turns, so that any other load on the machine affects them all alike.
	perRound := warmSearches + 1
	for batch := range slices.Chunk(queries[:serverRounds*perRound], perRound) {
		for _, s := range servers {
			if err := r.round(s, batch, samples[s.name]); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	for _, s := range servers {
		for _, metric := range []string{"handshake_ms", "first_result_ms", "search_p50_ms", "rss_mb", "pss_mb"} {
			r.record(s.name, metric, median(samples[s.name][metric]))
		}
	}
	return nil
}

func (r *serversRun) copyPages(ctx context.Context) error {
	all, err := r.powershell(ctx)
	if err != nil {
		return err
	}
	r.docs, err = r.once("server-pages", func(dir string) error {
		return forEach(serverFolders, func(folder string) error {
			return replaceFolder(filepath.Join(dir, folder), filepath.Join(all, "docs-conceptual", folder))
		})
	})
	if err != nil {
		return err
	}
	r.pages, err = readPages(r.docs)
	return err
}

// queries are made from the pages' headings, and none is asked twice.
func (r *serversRun) queries() ([]string, error) {
	heading := regexp.MustCompile(`(?m)^#{1,3} (\w[^\n]{15,80})$`)
	var queries []string
	for _, page := range r.pages {
		for _, match := range heading.FindAllStringSubmatch(page.text, -1) {
			query := "what about " + match[1] + "?"
			if !slices.Contains(queries, query) {
				queries = append(queries, query)
			}
		}
	}
	needed := serverRounds * (warmSearches + 1)
	if len(queries) < needed {
		return nil, fmt.Errorf("the pages gave %d queries, and %d are needed", len(queries), needed)
	}
	return queries, nil
}

func (r *serversRun) database(s mcpServer) string {
	return filepath.Join(r.cache, "server-db-"+s.name)
}

func (r *serversRun) connect(cmd *exec.Cmd) (*session, error) {
	if !r.verbose {
		cmd.Stderr = nil
	}
	return connect(cmd)
}

// fill times the ingest of all pages into a new database. One page goes into
// another first, so that downloads and compilation are not counted.
func (r *serversRun) fill(s mcpServer) error {
	timed := func(docs string, pages []page) (time.Duration, error) {
		if err := os.RemoveAll(r.database(s)); err != nil {
			return 0, err
		}
		session, err := r.connect(s.command(r.database(s), r.docs, false))
		if err != nil {
			return 0, err
		}
		defer session.close()
		start := time.Now()
		err = s.ingest(session, docs, pages)
		return time.Since(start), err
	}
	if _, err := timed(r.pages[0].path, r.pages[:1]); err != nil {
		return err
	}
	took, err := timed(r.docs, r.pages)
	if err == nil {
		r.record(s.name, "ingest_s", took.Seconds())
	}
	return err
}

// round starts a server, asks it the queries, and adds what it measures to samples, by metric.
func (r *serversRun) round(s mcpServer, queries []string, samples map[string][]float64) error {
	start := time.Now()
	lap := func(metric string) {
		samples[metric] = append(samples[metric], milliseconds(time.Since(start)))
	}
	session, err := r.connect(s.command(r.database(s), r.docs, true))
	if err != nil {
		return err
	}
	defer session.close()
	lap("handshake_ms")

	for i, query := range queries {
		metric := "first_result_ms"
		if i > 0 {
			metric = "search_p50_ms"
			start = time.Now()
		}
		reply, err := s.search(session, query)
		lap(metric)
		if err != nil {
			return err
		}
		if len(reply) < minReplyBytes {
			return fmt.Errorf("%q found nothing: %s", query, reply)
		}
	}

	for metric, field := range map[string]string{"rss_mb": "Rss", "pss_mb": "Pss"} {
		megabytes, err := memory(session.cmd.Process.Pid, field)
		if err != nil {
			return err
		}
		samples[metric] = append(samples[metric], megabytes)
	}
	return nil
}
