package host

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/ingest"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/fault"
)

// maxMetadata bounds, in bytes of JSON, the metadata that a request attaches. It is stored with every document.
const maxMetadata = 16 << 10

// IngestRequest says what to index, and how. What it leaves out stays as the
// database has it.
type IngestRequest struct {
	// Paths are files, folders and addresses, such as https://example.org/docs/. With none, only the settings change.
	Paths []string
	// MaxPages is the most items that are listed at each address. Zero keeps the stored limit.
	MaxPages int
	// TokenEnv names the environment variable whose value is sent to the address's server as a token.
	// Nil keeps the stored name, and "" clears it.
	TokenEnv *string
	// AllowPrivateURLs lets a confined engine's address lead to this machine or its network.
	AllowPrivateURLs bool
	// Sites also brings the sites of [CatalogOptions] up to date.
	Sites bool
	// DocID names the document of a request for one file, and replaces any that was given this id before. The file is
	// read as plain text if no loader matches its name, and "title" in Metadata becomes its title.
	DocID string
	// Settings are those of docs/configuration.md, as nested tables or by dotted
	// key: {"mode": "text", "embedder.model": "all-MiniLM-L6-v2"}.
	Settings map[string]any
	// Metadata is attached to every document under the paths. It replaces the stored metadata, except that a confined
	// engine only adds to it. Nil keeps what is stored.
	Metadata map[string]any
	// Include and Exclude are globs, relative to each path. Nil keeps the stored
	// list, and an empty one clears it.
	Include, Exclude []string
	// ForceRebuild makes the whole database anew, and embeds everything again. It is the only way to change the
	// embedding model, or to go back to text mode.
	ForceRebuild bool
	// Unattended says that the user did not ask for this ingest as such, as when a search first updates its paths. A
	// folder that has been emptied then keeps its documents, as in [Engine.Sync], since a disk may not be mounted.
	Unattended bool
}

// IsAddress reports whether a name is an address and not a path: it starts with a scheme, and no file has that name.
func IsAddress(name string) bool { return crawl.IsAddress(name) }

// IngestReply says what an ingest did. A file that could not be read is in
// Errors and is no reason for the call to fail.
type IngestReply struct {
	// Success says that the run reached its end.
	Success             bool      `json:"success"`
	Database            string    `json:"database"`
	Mode                string    `json:"mode"`
	Model               string    `json:"model"`
	RerankingStrategy   string    `json:"reranking_strategy"`
	DocumentsProcessed  int       `json:"documents_processed"`
	DocumentsUnchanged  int       `json:"documents_unchanged"`
	DocumentsRemoved    int       `json:"documents_removed"`
	ChunksCreated       int       `json:"chunks_created"`
	EmbeddingsGenerated int       `json:"embeddings_generated"`
	DocumentErrors      int       `json:"document_errors"`
	Errors              []Problem `json:"errors"`
	Skipped             []Problem `json:"skipped"`
	Warnings            []string  `json:"warnings"`
	ProcessingTimeMS    float64   `json:"processing_time_ms"`
	// Documents and Chunks are the database's totals afterwards.
	Documents int `json:"documents"`
	Chunks    int `json:"chunks"`
}

// Problem is the Source of a file that was not indexed, and the Reason.
type Problem = source.Problem

// Ingest brings paths up to date, and creates the database if there is none. It reads only files that changed, embeds
// only chunks that did, and removes the documents under the paths whose files are gone or now skipped. All text is
// searchable by keyword before the bulk of the vectors is made. If it is stopped, what it finished stays and the next
// call does the rest.
func (e *Engine) Ingest(ctx context.Context, req IngestRequest) (*IngestReply, error) {
	if err := req.Check(); err != nil {
		return nil, err
	}
	return e.reply(e.ingester().Ingest(ctx, ingest.Request(req)))
}

// Sync revisits every path and address that was ingested, as it was ingested, and the engine's sites.
func (e *Engine) Sync(ctx context.Context) (*IngestReply, error) {
	if err := e.checkNotEmpty(ctx); err != nil {
		return nil, err
	}
	return e.reply(e.ingester().Sync(ctx))
}

// Rebuild reads every file again into a new database, which then takes the old
// one's place. Searches go on meanwhile, and unchanged text keeps its vectors.
func (e *Engine) Rebuild(ctx context.Context) (*IngestReply, error) {
	if err := e.checkNotEmpty(ctx); err != nil {
		return nil, err
	}
	return e.reply(e.ingester().Rebuild(ctx))
}

// TextRequest is a document that has no file.
type TextRequest struct {
	// DocID names it. Adding text under the same id replaces it.
	DocID string
	// Text is read as Markdown.
	Text     string
	Metadata map[string]any
}

// AddText indexes a text. It stays, through syncs and rebuilds, until it is deleted.
func (e *Engine) AddText(ctx context.Context, req TextRequest) (*IngestReply, error) {
	metadata, err := checkMetadata(req.Metadata)
	if err != nil {
		return nil, err
	}
	if err := ingest.CheckDocID(req.DocID); err != nil {
		return nil, err
	}
	if strings.TrimSpace(req.Text) == "" {
		return nil, fault.Invalid("Give some text, or delete the document.", "the text is empty")
	}
	return e.reply(e.ingester().Add(ctx, source.Added{
		ID:      source.TextID(req.DocID),
		Data:    []byte(req.Text),
		Details: source.Details{DocID: req.DocID, Extension: ".md", Metadata: metadata},
	}))
}

// Check refuses a request that no database could accept. Ingest calls it too.
func (req *IngestRequest) Check() error {
	for _, globs := range [][]string{req.Include, req.Exclude} {
		if err := find.CheckGlobs(globs); err != nil {
			return fault.Invalid(`Write a glob such as "*.md" or "drafts/**".`, "%w", err)
		}
	}
	metadata, err := checkMetadata(req.Metadata)
	if err != nil {
		return err
	}
	req.Metadata = metadata
	return nil
}

// checkMetadata returns metadata with the types that it will have once stored as JSON: an int becomes a float64.
func checkMetadata(metadata map[string]any) (stored map[string]any, _ error) {
	data, err := json.Marshal(metadata)
	if err != nil {
		return nil, fault.Invalid("Give metadata that JSON can hold.", "metadata: %w", err)
	}
	if len(data) > maxMetadata {
		err := fault.New(fault.LimitExceeded,
			"the metadata takes %d bytes, and the limit is %d", len(data), maxMetadata)
		return nil, fault.Fix(err, "Put long text in the document itself.")
	}
	err = json.Unmarshal(data, &stored)
	return stored, err
}

// checkNotEmpty fails unless something has been written to the database.
func (e *Engine) checkNotEmpty(ctx context.Context) error {
	s, err := e.snapshot(ctx)
	if err != nil {
		return err
	}
	if s.Version == "" {
		err := fault.New(fault.NotFound, "nothing has been ingested into %s", e.Database())
		return fault.Fix(err, "Ingest a folder first.")
	}
	return nil
}

// reply turns the outcome of an operation into its reply.
func (e *Engine) reply(r *ingest.Report, err error) (*IngestReply, error) {
	if err != nil {
		return nil, err
	}
	c := r.After.Config
	// The time is given to a hundredth of a millisecond.
	milliseconds := float64(time.Since(r.Started).Microseconds()/10) / 100
	return &IngestReply{
		Success: true, Database: e.Database(),
		Mode: c.Mode, Model: settings.ReportedModel(c), RerankingStrategy: c.Strategy(),
		DocumentsProcessed: r.Processed, DocumentsUnchanged: r.Unchanged, DocumentsRemoved: r.Removed,
		ChunksCreated: r.Chunks, EmbeddingsGenerated: r.Embeddings, DocumentErrors: len(r.Errors),
		Errors: list(r.Errors), Skipped: list(r.Skipped), Warnings: list(r.Warnings()),
		ProcessingTimeMS: milliseconds,
		Documents:        r.After.Counts.Documents, Chunks: r.After.Counts.Chunks,
	}, nil
}
