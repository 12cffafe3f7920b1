package main

import (
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/mcp/compat"
)

// ingestFlags are shared by ingest and serve.
type ingestFlags struct {
	mode, embedder, model, chunker, strategy, config string
	meta, include, exclude                           []string
	forceRebuild                                     bool
	maxPages                                         int
	// tokenEnv is nil unless the flag is given.
	tokenEnv *string
}

func (f *ingestFlags) register(flags *pflag.FlagSet) {
	f.registerSettings(flags)
	flags.StringVar(&f.strategy, "rerank-strategy", "", "the `NAME` of the reranker for later searches, or disabled")
	flags.StringArrayVar(&f.meta, "meta", nil,
		"attach `KEY=VALUE` to every document (repeatable; '' clears the stored ones)")
	flags.StringArrayVar(&f.include, "include", nil,
		"index only files that match `GLOB` (repeatable; '' clears the stored ones)")
	flags.StringArrayVar(&f.exclude, "exclude", nil,
		"pass over files that match `GLOB` (repeatable; '' clears the stored ones)")
	flags.Func("max-pages", "list at most `N` pages of an address (default: as stored, at first 2000 for a site)",
		f.setMaxPages)
	flags.Func("token-env", "send an address the token in the variable `NAME` ('' for none)", func(name string) error {
		f.tokenEnv = &name
		return nil
	})
}

func (f *ingestFlags) setMaxPages(text string) (err error) {
	f.maxPages, err = strconv.Atoi(text)
	if err != nil || f.maxPages < 1 {
		return errors.New("give a whole number from 1")
	}
	return nil
}

// registerSettings adds the flags that decide how a document is indexed.
func (f *ingestFlags) registerSettings(flags *pflag.FlagSet) {
	flags.Var(oneOf(&f.mode, "text", "multimodal"), "mode", "what to index (default: as stored, at first text)")
	flags.StringVar(&f.embedder, "embedder", "",
		"the embedder's `NAME`: onnx, openai, hash, none or an installed one (default: as stored, at first onnx)")
	flags.StringVar(&f.model, "model", "", "a model's `NAME` from 'anole models list', or a folder with one")
	flags.StringVar(&f.chunker, "chunker", "", "the chunker's `NAME`: structure, recursive, words or an installed one")
	flags.StringVar(&f.config, "config", "",
		"a TOML `FILE` of settings, as 'anole config show' prints; flags win over it")
	flags.BoolVar(&f.forceRebuild, "force-rebuild", false, "make the database anew; needed to change its model")
}

// request builds the request for some paths. Flags win over the file of --config, and both over --compat.
func (f *ingestFlags) request(paths []string, compatConfig *compat.Config) (host.IngestRequest, error) {
	metadata, err := f.metadata()
	if err != nil {
		return host.IngestRequest{}, err
	}
	req := host.IngestRequest{
		Paths:        paths,
		Include:      parseGlobs(f.include),
		Exclude:      parseGlobs(f.exclude),
		Metadata:     metadata,
		MaxPages:     f.maxPages,
		TokenEnv:     f.tokenEnv,
		ForceRebuild: f.forceRebuild,
		Settings:     map[string]any{},
	}
	if err := req.Check(); err != nil {
		return req, usageError{err}
	}

	if f.config != "" {
		req.Settings, err = readConfig(f.config)
		if err != nil {
			return req, err
		}
		f.dropOverridden(req.Settings)
	}
	if len(paths) > 0 && f.chunker == "" && req.Settings["chunker"] == nil {
		maps.Copy(req.Settings, compatConfig.Chunker())
	}
	addSettings(req.Settings, map[string]string{
		"mode":            f.mode,
		"embedder.plugin": f.embedder,
		"embedder.model":  f.model,
		"chunker.plugin":  f.chunker,
		"reranker.plugin": f.strategy,
	})
	return req, nil
}

// metadata reads --meta. A single empty value gives an empty map, which clears the stored metadata.
func (f *ingestFlags) metadata() (map[string]any, error) {
	if slices.Equal(f.meta, []string{""}) {
		return map[string]any{}, nil
	}
	return parsePairs(f.meta)
}

// dropOverridden removes from a file's settings those that the flags make meaningless. For example, --chunker drops
// the file's section for another chunker, since a size of 1000 is characters to one chunker and words to another.
func (f *ingestFlags) dropOverridden(file map[string]any) {
	chosenPlugins := map[string]string{"embedder": f.embedder, "chunker": f.chunker, "reranker": f.strategy}
	for section, chosen := range chosenPlugins {
		table, _ := file[section].(map[string]any)
		plugin := table["plugin"]
		if chosen != "" && plugin != nil && plugin != chosen {
			delete(file, section)
		}
	}

	// --model by itself implies an embedder that takes a model.
	embedder, _ := file["embedder"].(map[string]any)
	takesNoModel := embedder["plugin"] == "hash" || embedder["plugin"] == "none"
	if f.model != "" && f.embedder == "" && takesNoModel {
		delete(file, "embedder")
	}
	if f.strategy != "" {
		reranker, _ := file["reranker"].(map[string]any)
		delete(reranker, "enabled")
	}
}
