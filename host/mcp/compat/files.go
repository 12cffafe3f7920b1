package compat

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/host/mcp/internal/fit"
	"github.com/anole/anole/internal/fault"
)

// Files returns the tools that rag-server adds documents with.
func (t *Tools) Files() []rpc.Tool {
	metadata := rpc.Param{Name: "metadata", Kind: rpc.Object, Description: "Values to attach to it, such as its title"}
	return []rpc.Tool{{
		Name: "add_file", Title: "Add a file", Effect: rpc.Destroys, Call: t.addFile,
		Description: "Index one file under an id. A document that was added under that id before is replaced.",
		Params: []rpc.Param{
			{
				Name: "file_path", Alias: "filepath", Kind: rpc.Text, Required: true,
				Description: "A file under the server's roots",
			},
			{Name: "doc_id", Kind: rpc.Text, Description: "Default: the file's name"},
			metadata,
		},
	}, {
		Name: "add_text", Title: "Add text", Effect: rpc.Destroys, Call: t.addText,
		Description: "Index text that has no file. A document that was added under that id before is replaced.",
		Params: []rpc.Param{
			{Name: "doc_id", Kind: rpc.Text, Required: true, Description: "A name for the document"},
			{Name: "text", Kind: rpc.Text, Required: true, Description: "Plain text or Markdown"},
			metadata,
		},
	}}
}

func (t *Tools) addFile(ctx context.Context, a rpc.Arguments) (any, error) {
	path := a.Text("file_path")
	req := host.IngestRequest{Paths: []string{path}, DocID: a.Text("doc_id")}
	req.Metadata = rpc.Table(a, "metadata")
	var warning string
	if req.DocID == "" {
		req.DocID = filepath.Base(path)
		// The caller gave no id, so it has not asked to replace a file of the same name from another folder.
		holder := t.document(ctx, req.DocID)
		if holder.DocID == req.DocID && holder.ID != t.document(ctx, path).ID {
			warning = fmt.Sprintf("the doc_id %q is taken by %s, so this file goes by its path; "+
				"give doc_id to replace that one", req.DocID, holder.Source)
			req.DocID = filepath.ToSlash(path)
		}
	}
	return t.add(ctx, req.DocID, func(ctx context.Context) (*host.IngestReply, error) {
		reply, err := t.Engine.Ingest(ctx, req)
		if err != nil {
			return nil, err
		}
		failed := slices.Concat(reply.Skipped, reply.Errors)
		if reply.DocumentsProcessed+reply.DocumentsUnchanged == 0 && len(failed) > 0 {
			advice := "Give a file that has text, or pass the text itself to add_text."
			if failed[0].Reason == find.Secret {
				advice = access.SkippedRemedy
			}
			return nil, fault.Invalid(advice, "%s was not added: %s", path, failed[0].Reason)
		}
		if warning != "" {
			reply.Warnings = append(reply.Warnings, warning)
		}
		return reply, nil
	})
}

// document returns the zero Document for a name that fits none.
func (t *Tools) document(ctx context.Context, name string) host.Document {
	reply, err := t.Engine.Read(ctx, host.ReadRequest{Source: name, Chunk: new(0)})
	if err != nil {
		return host.Document{}
	}
	return reply.Document
}

func (t *Tools) addText(ctx context.Context, a rpc.Arguments) (any, error) {
	req := host.TextRequest{DocID: a.Text("doc_id"), Text: a.Text("text")}
	req.Metadata = rpc.Table(a, "metadata")
	return t.add(ctx, req.DocID, func(ctx context.Context) (*host.IngestReply, error) {
		return t.Engine.AddText(ctx, req)
	})
}

func (t *Tools) add(ctx context.Context, docID string, w Work) (any, error) {
	reply, err := t.Run(ctx, w)
	if done, finished := reply.(*fit.IngestReply); finished {
		return struct {
			*fit.IngestReply
			DocID string `json:"doc_id"`
		}{done, docID}, err
	}
	return reply, err
}
