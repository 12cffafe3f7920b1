package host

import (
	"context"
	"net/url"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/anole/anole/host/internal/ingest"
	"github.com/anole/anole/internal/fault"
)

const maxDocID = 1024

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
	start := time.Now()
	checked := IngestRequest{Metadata: req.Metadata}
	if err := checked.Check(); err != nil {
		return nil, err
	} else if err := checkDocID(req.DocID); err != nil {
		return nil, err
	} else if strings.TrimSpace(req.Text) == "" {
		return nil, fault.Invalid("Give some text, or delete the document.", "the text is empty")
	}
	return e.write(ctx, start, func(run *ingest.Run) (err error) {
		if most := run.Config.MaxFileSize(); int64(len(req.Text)) > most {
			return fault.Fix(fault.New(fault.LimitExceeded, "the text is over %d MB", most>>20), "Add it in parts, or raise max_file_mb.")
		}
		if err := e.settle(ctx, run); err != nil {
			return err
		}
		a := ingest.Addition{Source: "text://" + url.PathEscape(req.DocID), Extension: ".md", Data: []byte(req.Text), Metadata: checked.Metadata}
		if a.Choice, err = run.Choose(ctx, a.Source, req.DocID); err != nil {
			return err
		}
		return run.Add(ctx, a)
	})
}

// settle gives a new database its settings.
func (e *Engine) settle(ctx context.Context, run *ingest.Run) error {
	if len(run.State.Settings.Config) > 0 {
		return nil
	}
	d, err := e.decide(ctx, snapshotOfRun(run), nil, false)
	if err != nil {
		return err
	}
	for _, claim := range d.claims {
		warnIf(run, e.trust.Grant(claim))
	}
	return run.Save(ctx, d.settings)
}

func checkDocID(id string) error {
	if strings.TrimSpace(id) == "" || len(id) > maxDocID || strings.ContainsFunc(id, unicode.IsControl) {
		return fault.Invalid("Give a name of up to 1,024 bytes on one line.", "%.80q cannot be a doc_id", id)
	}
	return nil
}

// checkOneFile refuses a chosen id for anything but one file.
func checkOneFile(paths []string, docID string) error {
	if len(paths) == 1 {
		if info, err := os.Stat(paths[0]); err == nil && info.Mode().IsRegular() {
			return checkDocID(docID)
		}
	}
	return fault.Invalid("Name one file, or use ingest for a folder.", "a doc_id is for one file, and %s is not one", strings.Join(paths, ", "))
}
