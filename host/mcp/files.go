package mcp

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/internal/fault"
)

func (s *server) fileTools() []rpc.Tool {
	metadata := rpc.Param{Name: "metadata", Kind: rpc.Object, Description: "Values to attach to it"}
	return []rpc.Tool{{
		Name: "add_file", Title: "Add a file", Effect: rpc.Destroys, Call: s.addFile,
		Description: "Index one file under an id. A document that was added under that id before is replaced.",
		Params: []rpc.Param{
			{Name: "file_path", Alias: "filepath", Kind: rpc.Text, Required: true, Description: "A file under the server's roots"},
			{Name: "doc_id", Kind: rpc.Text, Description: "Default: the file's name"},
			metadata,
		},
	}, {
		Name: "add_text", Title: "Add text", Effect: rpc.Destroys, Call: s.addText,
		Description: "Index text that has no file. A document that was added under that id before is replaced.",
		Params: []rpc.Param{
			{Name: "doc_id", Kind: rpc.Text, Required: true, Description: "A name for the document"},
			{Name: "text", Kind: rpc.Text, Required: true, Description: "Plain text or Markdown"},
			metadata,
		},
	}}
}

func (s *server) addFile(ctx context.Context, a rpc.Arguments) (any, error) {
	path := rpc.Get[string](a, "file_path")
	req := host.IngestRequest{Paths: []string{path}, DocID: rpc.Get[string](a, "doc_id"), Metadata: metadataOf(a)}
	var warning string
	if req.DocID == "" {
		req.DocID = filepath.Base(path)
		// Nobody asked to replace another folder's file of the same name.
		if holder := s.document(ctx, req.DocID); holder.DocID == req.DocID && holder.ID != s.document(ctx, path).ID {
			warning = fmt.Sprintf("the doc_id %q is taken by %s, so this file goes by its path; give doc_id to replace that one", req.DocID, holder.Source)
			req.DocID = filepath.ToSlash(path)
		}
	}
	return s.add(ctx, req.DocID, func(ctx context.Context) (*host.IngestReply, error) {
		reply, err := s.engine.Ingest(ctx, req)
		if err != nil {
			return nil, err
		}
		failed := slices.Concat(reply.Skipped, reply.Errors)
		if reply.DocumentsProcessed+reply.DocumentsUnchanged == 0 && len(failed) > 0 {
			return nil, fault.Invalid("Give a file that has text, of a type that get_mode_info lists.", "%s was not added: %s", path, failed[0].Reason)
		}
		if warning != "" {
			reply.Warnings = append(reply.Warnings, warning)
		}
		return reply, nil
	})
}

// document returns the zero Document for a name that fits none.
func (s *server) document(ctx context.Context, name string) host.Document {
	reply, err := s.engine.Read(ctx, host.ReadRequest{Source: name, Chunk: new(0)})
	if err != nil {
		return host.Document{}
	}
	return reply.Document
}

func (s *server) addText(ctx context.Context, a rpc.Arguments) (any, error) {
	req := host.TextRequest{DocID: rpc.Get[string](a, "doc_id"), Text: rpc.Get[string](a, "text"), Metadata: metadataOf(a)}
	return s.add(ctx, req.DocID, func(ctx context.Context) (*host.IngestReply, error) { return s.engine.AddText(ctx, req) })
}

func (s *server) add(ctx context.Context, docID string, w work) (any, error) {
	reply, err := s.run(ctx, w)
	if done, finished := reply.(*ingestReply); finished {
		return struct {
			*ingestReply
			DocID string `json:"doc_id"`
		}{done, docID}, err
	}
	return reply, err
}

// metadataOf takes {} for unset, as clients mean it, so that it does not wipe what the user attached.
func metadataOf(a rpc.Arguments) map[string]any {
	if metadata := rpc.Get[map[string]any](a, "metadata"); len(metadata) > 0 {
		return metadata
	}
	return nil
}
