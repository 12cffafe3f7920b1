// Package sdk is the contract between anole and its plugins.
//
// An author fills in a [Module] and hands it to sdk/wasm, which makes it a
// sandboxed WebAssembly guest, or to sdk/process, which makes it a native
// program. The same value serves both. docs/plugin-contract.md describes the
// messages underneath, for authors in other languages.
//
// Begin with [Module], and then read the type for your kind of plugin, such as [Loader].
package sdk

// Contract is the version of the plugin contract that this package speaks.
const Contract = 1

// Kind names a stage of the engine that a plugin can fill.
type Kind string

// The kinds of plugin.
const (
	KindSource      Kind = "source"
	KindLoader      Kind = "loader"
	KindTransformer Kind = "transformer"
	KindExpander    Kind = "expander"
	KindChunker     Kind = "chunker"
	KindEmbedder    Kind = "embedder"
	KindReranker    Kind = "reranker"
	KindCaptioner   Kind = "captioner"
)

// Kinds returns the kinds of plugin, in the order in which a document and then a query meet them.
func Kinds() []Kind {
	return []Kind{
		KindSource, KindLoader, KindTransformer, KindChunker, KindCaptioner, KindEmbedder, KindExpander, KindReranker,
	}
}

// Module is one Wasm file or one program, and the plugins that it offers.
// Without its functions it is also the module's description on the wire.
type Module struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// MaxCalls is how many calls a process takes at once. Zero means one,
	// and a Wasm module always gets one.
	MaxCalls int `json:"max_calls,omitempty"`

	Loaders    []Loader    `json:"loaders,omitempty"`
	Chunkers   []Chunker   `json:"chunkers,omitempty"`
	Embedders  []Embedder  `json:"embedders,omitempty"`
	Rerankers  []Reranker  `json:"rerankers,omitempty"`
	Captioners []Captioner `json:"captioners,omitempty"`

	Sources      []Source      `json:"sources,omitempty"`
	Transformers []Transformer `json:"transformers,omitempty"`
	Expanders    []Expander    `json:"expanders,omitempty"`
}

// Info is what every plugin says about itself.
type Info struct {
	// Name selects the plugin in a database's settings. It is unique within a kind.
	Name string `json:"name"`
	// Version must change whenever the plugin's output does, so that the host
	// processes its documents again. It defaults to the module's version.
	Version     string    `json:"version,omitempty"`
	Description string    `json:"description,omitempty"`
	Settings    []Setting `json:"settings,omitempty"`
	// Models lists the values of the "model" setting that the plugin knows by name.
	Models []KnownModel `json:"models,omitempty"`

	// Prepare readies whatever the plugin needs before its first call. An
	// embedder must have one, because it names the model. Only rerankers, captioners and
	// fallback loaders may have one too. It must answer within about a second, so slow work
	// continues in the background, and the host asks again while Status.Progress is set.
	Prepare func(Settings, Goal) (Status, error) `json:"-"`
}

// Plugins returns the plugins of one kind, each with its version filled in.
func (m *Module) Plugins(kind Kind) []Info {
	var infos []Info
	switch kind {
	case KindLoader:
		infos = infosOf(m.Loaders)
	case KindChunker:
		infos = infosOf(m.Chunkers)
	case KindEmbedder:
		infos = infosOf(m.Embedders)
	case KindReranker:
		infos = infosOf(m.Rerankers)
	case KindCaptioner:
		infos = infosOf(m.Captioners)
	case KindSource:
		infos = infosOf(m.Sources)
	case KindTransformer:
		infos = infosOf(m.Transformers)
	case KindExpander:
		infos = infosOf(m.Expanders)
	}
	for i := range infos {
		if infos[i].Version == "" {
			infos[i].Version = m.Version
		}
	}
	return infos
}

func (i Info) info() Info { return i }

func infosOf[P interface{ info() Info }](plugins []P) []Info {
	infos := make([]Info, len(plugins))
	for i, p := range plugins {
		infos[i] = p.info()
	}
	return infos
}
