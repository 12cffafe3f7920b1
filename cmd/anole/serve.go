package main

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/anole/anole/host/mcp"
	"github.com/anole/anole/host/mcp/compat"
)

type serveFlags struct {
	ingestFlags
	mcp.Options
	http  httpFlags
	sites []string
}

func (a *app) serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve [PATH...]",
		Short: "Serve the database to MCP clients, on stdio or HTTP",
		Long: `Serve the database to an MCP client on standard input and output, or with --http to many.

Any PATHs are indexed in the background, so the client is answered at once, and are
then watched. The client sees only the PATHs and each --root, and cannot name a file
that an ingest skips. Without PATHs, or with --db, it sees the whole database, and
can also have files read under the folders that you ingested yourself, and under the
working folder if that holds all PATHs and is neither / nor your home. With --db
more than once, searches cover all and tools write to the first.`,
		Example: `  anole serve ~/notes
  ANOLE_TOKEN=secret anole serve handbook --http 0.0.0.0:8080 --read-only

In a client's configuration:
  {"mcpServers": {"notes": {"command": "anole", "args": ["serve", "~/notes"]}}}`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			ctx, opts, err := a.openServer(cmd, &f, paths)
			if err != nil {
				return err
			}
			if f.http.Address != "" {
				return asUsage(mcp.ServeHTTP(ctx, a.engine, opts, f.http.options(a, "/mcp")))
			}
			return asUsage(mcp.ServeStdio(ctx, a.engine, opts, os.Stdin, os.Stdout))
		},
	}
	a.registerServeFlags(cmd.Flags(), &f)
	f.http.register(cmd.Flags(), "", "serve Streamable HTTP at `ADDR`/mcp instead of stdio")
	return cmd
}

// registerServeFlags adds the flags that serve and ui share.
func (a *app) registerServeFlags(flags *pflag.FlagSet, f *serveFlags) {
	f.register(flags)
	flags.StringSliceVar(&f.Toolsets, "toolsets", nil,
		"the `LIST` of core, info, images, files, passages and catalog, or all (default core,info,images)")
	flags.Var(oneOf(&a.compatName, compat.Servers()...), "compat", "take the tools and defaults of this server")
	flags.BoolVar(&f.ReadOnly, "read-only", false, "leave out the tools that change the database")
	flags.BoolVar(&f.FullReplies, "full-replies", false,
		"answer every search with ten passages, each with its snippet and metadata")
	flags.StringArrayVar(&f.sites, "site", nil, "serve the catalog of the site in `DIR`, or LABEL=DIR (repeatable)")
	flags.StringVar(&a.visibility, "visibility", "",
		"the `LEVEL` of pages to show: public (the default), protected or all")
	flags.Var(oneOf(&f.Images, "block", "base64", "none"), "images", "how a hit carries its picture (default block)")
	flags.BoolVar(&f.AllowPrivateURLs, "allow-private-urls", false,
		"let the client ingest URLs on this machine and its network")
	flags.StringArrayVar(&f.Roots, "root", nil, "let the client ingest files under `DIR` (repeatable)")
	registerMaxReply(flags, &f.MaxReply)
	// A server always watches. The flag exists so that serve takes every flag of ingest.
	flags.Bool("watch", true, "")
	_ = flags.MarkHidden("watch")
}

// openServer opens the databases of a server, and returns what its command line asks it to index and to show.
func (a *app) openServer(cmd *cobra.Command, f *serveFlags, paths []string) (context.Context, mcp.Options, error) {
	a.serving = true
	a.manyDatabases = true
	a.pathsOnly = true

	config := a.compatConfig
	if len(f.sites) > 0 {
		config.Sites, config.Labels = parseSites(f.sites, config.Labels)
	}
	documents := config.Documents()
	if documents != "" && len(paths) == 0 {
		paths = []string{documents}
	}
	ingest, err := f.request(paths, config)
	if err != nil {
		return nil, mcp.Options{}, err
	}

	ctx, err := a.open(cmd, paths)
	if err != nil {
		return nil, mcp.Options{}, err
	}
	a.warnOfMissingFolders("site", config.Sites)
	a.warnOfMissingFolders("root", f.Roots)
	ingest.Sites = len(config.Sites) > 0
	choosesEmbedder := cmp.Or(f.embedder, f.model, f.config) != ""
	if ingest.Sites && !choosesEmbedder {
		a.addVectors(ctx, ingest.Settings)
	}

	opts := a.serverOptions(f.Options)
	opts.Ingest = ingest
	if documents != "" {
		opts.Roots = append(opts.Roots, documents)
	}
	return ctx, opts, nil
}

// serverOptions completes the options that flags have set, with the defaults of --compat and the open databases.
func (a *app) serverOptions(opts mcp.Options) mcp.Options {
	config := a.compatConfig
	if len(opts.Toolsets) == 0 {
		opts.Toolsets = config.Toolsets
	}
	for i, name := range opts.Toolsets {
		opts.Toolsets[i] = strings.TrimSpace(name)
	}
	opts.Images = cmp.Or(opts.Images, config.Images)
	opts.TopK = config.TopK
	opts.FullReplies = opts.FullReplies || a.compatName != ""
	opts.Collection = config.Collection
	opts.CatalogMode = config.SearchMode
	opts.MaxBody = config.MaxBody
	opts.Version = version()
	opts.Log = a.logger()
	opts.Others = a.others
	return opts
}

// addVectors adds an embedder to the settings if the database has none and the environment now asks for vectors.
func (a *app) addVectors(ctx context.Context, settings map[string]any) {
	if !a.compatConfig.WantsVectors() {
		return
	}
	stats, err := a.engine.Stats(ctx)
	if err == nil && stats.Model == "none" {
		maps.Copy(settings, a.compatConfig.Embedder())
	}
}

func registerMaxReply(flags *pflag.FlagSet, into *int) {
	flags.IntVar(into, "max-reply", 0, "cut replies at `BYTES` (default 40000, and 9800 for Codex)")
}

// parseSites reads the values of --site, each DIR or LABEL=DIR. A site without a label takes the one at its
// position in defaultLabels.
func parseSites(sites, defaultLabels []string) (folders, labels []string) {
	labels = slices.Concat(defaultLabels, make([]string, len(sites)))
	for i, site := range sites {
		label, dir, hasLabel := strings.Cut(site, "=")
		if hasLabel && !strings.ContainsAny(label, `/\`) {
			labels[i] = label
			site = dir
		}
		folders = append(folders, site)
	}
	return folders, labels
}
