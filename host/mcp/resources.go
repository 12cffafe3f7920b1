package mcp

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/host/mcp/internal/fit"
	"github.com/anole/anole/internal/fault"
)

const (
	documentURI = "rag://documents/"
	plainText   = "text/plain"
)

func (s *server) addResources() {
	firstSources := func(ctx context.Context) (any, error) { return s.compat.Sources(ctx, "") }
	s.addJSONResource("sources", "The indexed sources, with their numbers of chunks", firstSources)
	s.addJSONResource("stats", "The database's mode, model and counts", s.statsResource)

	template := mcp.NewResourceTemplate(documentURI+"{+source}", "document",
		mcp.WithTemplateDescription("The text of one document, by its source or doc_id"),
		mcp.WithTemplateMIMEType(plainText))
	s.AddResourceTemplate(template, s.documentResource)
}

func (s *server) addJSONResource(name, description string, get func(context.Context) (any, error)) {
	resource := mcp.NewResource("rag://"+name, name,
		mcp.WithResourceDescription(description), mcp.WithMIMEType("application/json"))
	s.AddResource(resource, func(ctx context.Context, _ mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		value, err := get(ctx)
		if err != nil {
			return nil, protocolError(err)
		}
		return textContents(resource.URI, resource.MIMEType, string(rpc.Encode(value))), nil
	})
}

func (s *server) documentResource(ctx context.Context, req mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	name := strings.TrimPrefix(req.Params.URI, documentURI)
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	_, text, err := s.documentText(ctx, name)
	if err != nil {
		return nil, protocolError(err)
	}
	return textContents(req.Params.URI, plainText, text), nil
}

func textContents(uri, mimeType, text string) []mcp.ResourceContents {
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: mimeType, Text: text}}
}

// statsResource has the fields of both get_stats and index_stats.
func (s *server) statsResource(ctx context.Context) (any, error) {
	stats, err := s.stats(ctx)
	if err != nil {
		return nil, err
	}
	return struct {
		*statsReply
		Collection string `json:"collection"`
		Chunks     int    `json:"chunks"`
		Sources    int    `json:"sources"`
	}{stats, s.opts.Collection, stats.TotalChunks, stats.TotalDocuments}, nil
}

// documentText returns as much of a document as a reply may hold, and says in the text if there is more.
func (s *server) documentText(ctx context.Context, name string) (docID, text string, err error) {
	room := s.Budget(ctx) - 4*fit.Slack
	reply, err := s.readAny(ctx, "", host.ReadRequest{Source: name, MaxChars: room})
	if err != nil {
		return "", "", err
	}
	// The room is in bytes, of which a character may take several.
	fitting := rpc.Prefix(reply.Text, room)
	if fitting != reply.Text {
		reply.Text = fitting
		reply.NextOffset = utf8.RuneCountInString(fitting)
	}
	if reply.NextOffset == 0 {
		return reply.DocID, reply.Text, nil
	}

	note := "The text is cut here."
	if s.GetTool("read_document") != nil {
		note += fmt.Sprintf(" read_document with offset %d gives the rest.", reply.NextOffset)
	}
	return reply.DocID, reply.Text + "\n\n[" + note + "]", nil
}

// protocolError is for resources and prompts, whose results cannot say that they failed.
func protocolError(err error) error {
	message := rpc.Prefix(fault.Explain(err), rpc.MinBudget/2)
	details := mcp.JSONRPCErrorDetails{Code: mcp.INTERNAL_ERROR, Message: message}
	if fault.Is(err, fault.NotFound) || fault.Is(err, fault.InvalidArgument) {
		details.Code = mcp.INVALID_PARAMS
	}
	return rpc.ProtocolError{JSONRPCErrorDetails: details}.ForHandler()
}
