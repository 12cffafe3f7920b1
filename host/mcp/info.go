package mcp

import (
	"context"
	"fmt"
	"math"
	"path"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/jobs"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/sdk"
)

const (
	sentenceModel = "sentence-transformer"
	clipModel     = "clip"
)

type fields = map[string]any

func (s *server) infoTools() []rpc.Tool {
	return []rpc.Tool{{
		Name: "get_mode_info", Title: "Mode and model", Call: s.modeInfo,
		Description: "The database's mode, model and plugins, and the file types that it reads.",
	}, {
		Name: "list_supported_models", Title: "List models", Call: s.listModels,
		Description: "The embedding models that ingest accepts, with advice.",
		Params: []rpc.Param{
			{
				Name: "model_type", Kind: rpc.Text, Choices: []string{sentenceModel, clipModel},
				Description: "Only this type",
			},
			{Name: "content_type", Kind: rpc.Text, Description: `Only those for "text" or "image"`},
		},
	}, {
		Name: "list_reranking_strategies", Title: "List rerankers", Call: s.listStrategies,
		Description: "The values of rerank_strategy, and when to use each.",
		Params: []rpc.Param{{
			Name: "mode", Kind: rpc.Text, Choices: []string{config.Text, config.Multimodal},
			Description: "Only those for this mode",
		}},
	}, {
		Name: "get_system_stats", Title: "Detailed statistics", Call: s.systemStats,
		Description: "As get_stats, with the state of the index and measured search times.",
		Params: []rpc.Param{
			{Name: "include_performance", Kind: rpc.Boolean, Description: "Add search times and memory"},
			{Name: "include_content_breakdown", Kind: rpc.Boolean, Description: "Add documents by type"},
		},
	}}
}

func contentTypes(pictures bool) []string {
	if pictures {
		return []string{"text", "image"}
	}
	return []string{"text"}
}

func (s *server) modeInfo(ctx context.Context, _ rpc.Arguments) (any, error) {
	s.awaitRefresh(ctx)
	stats, err := s.engine.Stats(ctx)
	if err != nil {
		return nil, err
	}
	plugins, err := s.engine.Plugins(ctx)
	if err != nil {
		return nil, err
	}
	multimodal := stats.Mode == config.Multimodal
	modelType := stats.ChosenModel
	extensions := []string{}
	used := []fields{}
	for _, p := range plugins {
		if !p.Selected || p.Kind == sdk.KindLoader && p.Name == config.PictureLoader && !multimodal {
			continue
		}
		used = append(used, fields{"kind": p.Kind, "name": p.Name, "version": p.Version, "runtime": p.Runtime})
		for _, glob := range p.Match {
			ext := path.Ext(glob)
			if strings.HasPrefix(glob, "*.") && !slices.Contains(extensions, ext) {
				extensions = append(extensions, ext)
			}
		}
		if p.Kind == sdk.KindEmbedder && modelType != clipModel {
			modelType = typeOf(p.Name)
		}
	}

	// Until there are vectors, and for pictures, only the list of models has the dimensions.
	dimensions := stats.ModelDimensions
	if modelType == clipModel || modelType == sentenceModel && dimensions == 0 {
		models, err := s.engine.Models(ctx)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(models, func(m host.Model) bool { return m.Name == stats.ChosenModel })
		if at >= 0 {
			dimensions = models[at].Dimensions
		}
	}
	return fields{
		"mode":                    stats.Mode,
		"current_mode":            stats.Mode,
		"model_name":              stats.ChosenModel,
		"model_type":              modelType,
		"model_dimensions":        dimensions,
		"reranking_strategy":      stats.RerankingStrategy,
		"supported_content_types": contentTypes(multimodal),
		"plugins":                 used,

		"capabilities": fields{"supported_file_types": extensions, "text_search": true, "image_search": multimodal},
	}, nil
}

// typeOf names a kind of model by its embedder.
func typeOf(embedder string) string {
	if embedder == config.ModelEmbedder {
		return sentenceModel
	}
	return embedder
}

func (s *server) listModels(ctx context.Context, a rpc.Arguments) (any, error) {
	all, err := s.engine.Models(ctx)
	if err != nil {
		return nil, err
	}
	models := []fields{}
	for _, m := range all {
		kind := typeOf(m.Plugin)
		content := contentTypes(m.Plugin == config.PictureEmbedder)
		if m.Kind != sdk.KindEmbedder || !a.Allows("model_type", kind) || !a.Allows("content_type", content...) {
			continue
		}
		models = append(models, fields{
			"name":                    m.Name,
			"type":                    kind,
			"dimensions":              m.Dimensions,
			"supported_content_types": content,
			"is_default":              m.IsDefault,
			"memory_requirement":      fmt.Sprintf("%.0f MB of weights as downloaded", float64(m.Bytes)/1e6),
			"description":             m.Description,
			"downloaded":              m.Downloaded,
		})
	}
	return fields{"models": models}, nil
}

// useCases says when each stock strategy is worth its time.
var useCases = map[string][]string{
	config.NoReranker: {"The fastest answer", "Exact identifiers"},
	"cross-encoder":   {"Questions in English, where anole eval shows that it helps"},
	"remote":          {"A larger model than this machine can run, on a server"},
	"text-derived":    {"Pictures and text together"},
	"metadata":        {"Files with telling names, titles or tags", "No model can be had"},
	"hybrid":          {"Questions that also name a file, a title or a tag"},
}

// accuracyOf says what docs/benchmarks.md shows of a strategy.
func accuracyOf(strategy string) string {
	const advice = "; anole eval --questions measures it on your documents"
	switch strategy {
	case config.NoReranker:
		return "the baseline: no stock reranker beat it on every benchmark"
	case "cross-encoder", "metadata":
		return "no reliable gain: within 0.02 of the first ranking on three benchmarks, and below it on some" + advice
	}
	return "not benchmarked" + advice
}

func (s *server) listStrategies(ctx context.Context, a rpc.Arguments) (any, error) {
	plugins, err := s.engine.Plugins(ctx)
	if err != nil {
		return nil, err
	}
	plugins = append(plugins, host.Plugin{
		Kind: sdk.KindReranker, Name: config.NoReranker, Trusted: true,
		Description: "Keeps the order of the first ranking.",
	})
	strategies := []fields{}
	for _, p := range plugins {
		if p.Kind != sdk.KindReranker || p.Name == "text-derived" && !a.Allows("mode", config.Multimodal) {
			continue
		}
		strategies = append(strategies, fields{
			"name":                    p.Name,
			"description":             p.Description,
			"requirements":            requirements(p),
			"performance_impact":      s.speedOf(p.Name),
			"accuracy":                accuracyOf(p.Name),
			"supported_content_types": contentTypes(true),
			"use_cases":               append([]string{}, useCases[p.Name]...),
			"installed":               p.Installed,
		})
	}
	return fields{"strategies": strategies}, nil
}

// speedOf says how long this server's searches with a strategy have taken.
func (s *server) speedOf(strategy string) string {
	times, _ := s.timings.sorted(strategy)
	if len(times) == 0 {
		return "not measured: this server has not used it yet"
	}
	return fmt.Sprintf("a search took %.1f ms, as the median of %d on this server", times[len(times)/2], len(times))
}

func requirements(p host.Plugin) []string {
	needs := []string{}
	for _, setting := range p.Settings {
		if setting.Name == config.KeyModel && setting.Default != nil {
			needs = append(needs, fmt.Sprint("the model ", setting.Default))
		}
		if setting.Name == "url" && setting.Default == nil {
			needs = append(needs, "a server, which the user names in the setting url")
		}
	}
	for _, other := range p.Needs {
		needs = append(needs, "the scores of "+other)
	}
	if !p.Trusted {
		needs = append(needs, "the user's anole trust")
	}
	return needs
}

type systemStats struct {
	*statsReply
	IndexStatus string         `json:"index_status"`
	Breakdown   map[string]int `json:"content_breakdown,omitzero"`
	Performance fields         `json:"performance_metrics,omitempty"`
}

func (s *server) systemStats(ctx context.Context, a rpc.Arguments) (any, error) {
	stats, err := s.stats(ctx)
	if err != nil {
		return nil, err
	}
	reply := systemStats{statsReply: stats, IndexStatus: indexStatus(stats.Stats)}
	if rpc.Get[bool](a, "include_content_breakdown") {
		reply.Breakdown = stats.ContentTypes
	}
	if rpc.Get[bool](a, "include_performance") {
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		times, ever := s.timings.sorted("")
		reply.Performance = fields{
			"searches":        ever,
			"uptime_seconds":  math.Round(time.Since(s.started).Seconds()),
			"host_heap_bytes": memory.HeapAlloc,
		}
		if len(times) > 0 {
			reply.Performance["search_p50_ms"] = times[len(times)/2]
			reply.Performance["search_p95_ms"] = times[len(times)*95/100]
		}
	}
	return reply, nil
}

func indexStatus(stats *host.Stats) string {
	switch {
	case isIndexing(stats):
		return "indexing"
	case stats.TotalDocuments == 0:
		return "empty"
	case stats.EmbeddedChunks < stats.TotalChunks && stats.Model != config.NoEmbedder:
		return "missing_vectors"
	}
	return "ready"
}

func isIndexing(stats *host.Stats) bool {
	isAtWork := func(j host.Job) bool { return j.State == jobs.Running && j.Kind != "purge" }
	return slices.ContainsFunc(stats.Jobs, isAtWork)
}
