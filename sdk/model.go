package sdk

// Goal says how far [Info.Prepare] should go.
type Goal string

// The goals, from the cheapest.
const (
	// Inspect asks whether everything needed is on this machine. Nothing is loaded.
	Inspect Goal = "inspect"
	// Load makes the plugin ready from what is on this machine.
	Load Goal = "load"
	// Fetch is Load, after downloading whatever is missing.
	Fetch Goal = "fetch"
)

// Status is the answer to [Info.Prepare]. The goal is reached when Progress is
// nil. A goal that cannot be reached is an error with the code [Unavailable]
// or [InvalidSettings].
type Status struct {
	// Model is required of an embedder that is ready.
	Model    *Model    `json:"model,omitempty"`
	Progress *Progress `json:"progress,omitempty"`
	// Abilities name what a fallback loader can read on this machine, such as its languages. When
	// there is a new one, the host sends the files with incomplete pages to that loader again.
	Abilities []string `json:"abilities,omitempty"`
}

// Progress describes preparation that is still going on.
type Progress struct {
	// Task is a few words for the user, such as "downloading model.onnx".
	Task string `json:"task"`
	// Done and Total count bytes of a download. Total is zero if unknown.
	Done  int64 `json:"done,omitempty"`
	Total int64 `json:"total,omitempty"`
}

// Model identifies the model behind a plugin.
type Model struct {
	// ID changes whenever the vectors would. The host stores it, and never
	// compares vectors whose IDs differ.
	ID string `json:"id"`
	// Name is what users call the model.
	Name       string `json:"name"`
	Dimensions int    `json:"dimensions,omitempty"`
	// Sample is for an embedder that cannot know whether its model has changed, as on a server. It is [SampleOf]
	// its vector for a fixed text. The host stores it, and takes a model whose sample disagrees for another one.
	Sample string `json:"sample,omitempty"`
	// Images says that an embedder takes pictures as well as text.
	Images bool `json:"images,omitempty"`
}

// KnownModel is a model that a plugin offers by name.
type KnownModel struct {
	Name string `json:"name"`
	// Aliases are other spellings of Name.
	Aliases     []string `json:"aliases,omitempty"`
	Description string   `json:"description,omitempty"`
	Dimensions  int      `json:"dimensions,omitempty"`
	Images      bool     `json:"images,omitempty"`
	// Bytes is the size of the download.
	Bytes int64 `json:"bytes,omitempty"`
}
