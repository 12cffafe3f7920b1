// Package config defines a database's settings, and how a user's changes apply to them.
//
// Begin with [Config] and [Config.Apply]. This package knows no plugins: package stages checks their settings.
package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
)

// These are the modes of a database.
const (
	Text       = "text"
	Multimodal = "multimodal"
)

// These names turn a stage off, so no plugin may have them.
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

// Fulltext says how keywords are matched.
type Fulltext struct {
	Language string `json:"language"`
	Fuzzy    bool   `json:"fuzzy"`
}

// A Stage chooses a plugin and configures it. It has the host's keys, listed below, and the plugin's own settings.
type Stage map[string]any

// These keys of a stage belong to the host, and not to the plugin.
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

// Settings returns the plugin's own settings, without the host's keys.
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
	for _, stage := range c.stages() {
		stage.restoreIntegers()
	}
	for _, list := range c.lists() {
		for _, entry := range *list {
			entry.restoreIntegers()
		}
	}
	return c, nil
}

// restoreIntegers turns whole numbers back into integers. JSON decodes them as floats, which TOML would show as 500.0.
func (s Stage) restoreIntegers() {
	for key, value := range s {
		number, isNumber := value.(float64)
		if isNumber && number == float64(int64(number)) {
			s[key] = int64(number)
		}
	}
}

// These are the stock plugins for pictures.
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
