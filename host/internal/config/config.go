// Package config is a database's settings, and how a user's changes apply to them.
package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
)

// The modes of a database.
const (
	Text       = "text"
	Multimodal = "multimodal"
)

// Names with a meaning of their own in place of a plugin's.
const (
	NoEmbedder = "none"
	NoReranker = "disabled"
	NoExpander = "none"
)

// ModelEmbedder is the embedder that runs a model given by name alone.
const ModelEmbedder = "onnx"

// Config is a database's settings. Its JSON names are part of the stored format.
type Config struct {
	Mode          string   `json:"mode"`
	Description   string   `json:"description"`
	MaxFileMB     int64    `json:"max_file_mb,omitempty"`
	Fulltext      Fulltext `json:"fulltext"`
	Embedder      Stage    `json:"embedder"`
	ImageEmbedder Stage    `json:"image_embedder,omitempty"`
	Captioner     Stage    `json:"captioner,omitempty"`
	Chunker       Stage    `json:"chunker"`
	Reranker      Stage    `json:"reranker"`
	Loaders       []Stage  `json:"loaders,omitempty"`
	Expander      Stage    `json:"expander,omitempty"`
	// Chunkers come before Chunker, for the files that they match.
	Chunkers     []Stage `json:"chunkers,omitempty"`
	Transformers []Stage `json:"transformers,omitempty"`
	// Sources has the settings of source plugins. An address chooses its plugin by its scheme.
	Sources []Stage `json:"sources,omitempty"`
	// Rerankers and Expanders have the settings of those that are not the chosen one.
	Rerankers []Stage `json:"rerankers,omitempty"`
	Expanders []Stage `json:"expanders,omitempty"`
}

// Fulltext is how keywords are matched.
type Fulltext struct {
	Language string `json:"language"`
	Fuzzy    bool   `json:"fuzzy"`
}

// Stage chooses a plugin. Its keys are the host's own, below, and the plugin's settings.
type Stage map[string]any

// The keys of a stage that belong to the host.
const (
	KeyPlugin  = "plugin"
	KeyRuntime = "runtime"
	KeyMatch   = "match"
	KeyEnabled = "enabled"
	KeyTimeout = "timeout"
	KeyMemory  = "memory"
)

// HostKeys are the names that no plugin's setting may have.
var HostKeys = []string{KeyPlugin, KeyRuntime, KeyMatch, KeyEnabled, KeyTimeout, KeyMemory}

// KeyModel is the setting by which plugins choose a model.
const KeyModel = "model"

// String returns a value that is a string, or "".
func (s Stage) String(key string) string {
	v, _ := s[key].(string)
	return v
}

// Plugin returns the plugin's name.
func (s Stage) Plugin() string { return s.String(KeyPlugin) }

// Settings returns the values that are the plugin's.
func (s Stage) Settings() map[string]any {
	settings := map[string]any{}
	maps.Copy(settings, s)
	for _, key := range HostKeys {
		delete(settings, key)
	}
	return settings
}

// Default is the configuration of a new database.
func Default() Config {
	return Config{
		Mode:     Text,
		Fulltext: Fulltext{Language: "auto", Fuzzy: true},
		Embedder: Stage{KeyPlugin: ModelEmbedder},
		Chunker:  Stage{KeyPlugin: "structure"},
		Reranker: Stage{KeyEnabled: false},
	}
}

// Decode reads a stored configuration. An empty one is the default.
func Decode(stored json.RawMessage) (Config, error) {
	if len(stored) == 0 {
		return Default(), nil
	}
	var c Config
	if err := json.Unmarshal(stored, &c); err != nil {
		return c, fmt.Errorf("read the database's settings: %w", err)
	}
	// JSON has one kind of number, and TOML would show 500 as 500.0.
	var all []Stage
	for _, stage := range c.stages() {
		all = append(all, *stage)
	}
	for _, list := range c.lists() {
		all = append(all, *list...)
	}
	for _, stage := range all {
		for key, value := range stage {
			if f, ok := value.(float64); ok && f == float64(int64(f)) {
				stage[key] = int64(f)
			}
		}
	}
	return c, nil
}

// The stock plugins for pictures.
const (
	PictureLoader    = "image"
	PictureEmbedder  = "clip"
	DefaultCaptioner = "labels"
)

// Strategy is the reranker that a search uses when it asks for none by name.
func (c *Config) Strategy() string {
	if c.Mode == Multimodal {
		return cmp.Or(c.Reranker.Plugin(), "text-derived")
	}
	return cmp.Or(c.Reranker.Plugin(), "cross-encoder")
}

// Reranks reports whether a search that does not say is reranked.
func (c *Config) Reranks() bool {
	return c.Reranker[KeyEnabled] == true && c.Strategy() != NoReranker
}

// Table returns the configuration as nested maps, which [Flatten] reads back.
func (c *Config) Table() map[string]any {
	table := map[string]any{
		"mode": c.Mode, "description": c.Description, "max_file_mb": c.MaxFileSize() >> 20,
		"fulltext": map[string]any{"language": c.Fulltext.Language, "fuzzy": c.Fulltext.Fuzzy},
	}
	for section, stage := range c.stages() {
		if len(*stage) > 0 {
			table[section] = map[string]any(*stage)
		}
	}
	for section, list := range c.lists() {
		var entries []any
		for _, entry := range *list {
			entries = append(entries, map[string]any(entry))
		}
		if entries != nil {
			table[section] = entries
		}
	}
	return table
}

func (c *Config) stages() map[string]*Stage {
	return map[string]*Stage{
		"embedder": &c.Embedder, "image_embedder": &c.ImageEmbedder, "captioner": &c.Captioner,
		"chunker": &c.Chunker, "reranker": &c.Reranker, "expander": &c.Expander,
	}
}
