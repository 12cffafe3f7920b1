package plugintest

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// Run gives one input to one plugin, and returns what it made of that.
//
// The input is an address or a folder for a source, a query for an expander, and otherwise a file. A transformer or
// a chunker gets the file as the stock loaders read it, and a reranker gets its paragraphs as the hits for the query.
func Run(ctx context.Context, t Target, input, query string) (*Output, error) {
	h, err := open(ctx, t)
	if err != nil {
		return nil, err
	}
	defer h.workers.Close()
	s, err := h.choose(input, query)
	if err != nil {
		return nil, err
	}
	if err := s.configure(t.Settings); err != nil {
		return nil, err
	}
	run, err := h.runner(s, input, query)
	if err != nil {
		return nil, err
	}

	out := &Output{Plugin: s.info.Name, Kind: s.kind}
	err = s.prepare(ctx, sdk.Fetch)
	if err == nil {
		err = run(ctx, out)
	}
	// Once the workers have ended, all that they printed has arrived.
	h.workers.Close()
	out.Log = h.log.String()
	if err != nil {
		out.Error = withoutLog(err.Error(), out.Log)
	}
	return out, ctx.Err()
}

// choose returns the plugin that an input is for. Of several loaders that match a file, the host takes the first.
func (h *harness) choose(input, query string) (*subject, error) {
	if len(h.subjects) == 1 {
		return h.subjects[0], nil
	}
	fits := func(s *subject) bool { return s.reads(input) || s.lists(input) }
	at := slices.IndexFunc(h.subjects, fits)
	if at < 0 || query != "" {
		return nil, fault.Invalid("Pick one with --plugin: "+names(h.subjects)+".",
			"the module has several plugins, and %s does not tell which is meant", input)
	}
	return h.subjects[at], nil
}

// runner checks that an input suits a plugin, and returns the function that fills in the output.
func (h *harness) runner(s *subject, input, query string) (func(context.Context, *Output) error, error) {
	switch {
	case s.kind == sdk.KindReranker && query == "":
		return nil, fault.Invalid("Give one with --query.", "a reranker needs a query")
	case s.kind == sdk.KindSource && !s.lists(input):
		return nil, fault.Invalid("Give an address that starts with "+s.schemes[0]+":, or a folder to serve as a site.",
			"%s is not an address of this source", input)
	case s.kind == sdk.KindSource:
		return func(ctx context.Context, out *Output) error { return h.runSource(ctx, s, input, out) }, nil
	case s.kind == sdk.KindExpander:
		return func(ctx context.Context, out *Output) (err error) {
			out.Alternatives, err = callOne(ctx, s, expand, cmp.Or(query, input))
			return err
		}, nil
	}
	file, err := readFile(input)
	return func(ctx context.Context, out *Output) error { return h.runOnFile(ctx, s, file, query, out) }, err
}

// withoutLog takes from an error the lines that it quotes from a log, since the whole log is shown beside it.
func withoutLog(message, log string) string {
	isLogged := func(line string) bool { return strings.Contains(log, strings.TrimSuffix(line, "…")) }
	lines := strings.Split(message, "\n")
	cause := lines[0]
	for _, word := range []string{"panic: ", "fatal error: "} {
		before, after, found := strings.Cut(cause, ": "+word)
		if found && isLogged(word+after) {
			cause = before
		}
	}
	return strings.Join(append([]string{cause}, slices.DeleteFunc(lines[1:], isLogged)...), "\n")
}

func (h *harness) runOnFile(ctx context.Context, s *subject, file sdk.File, query string, out *Output) error {
	switch s.kind {
	case sdk.KindLoader:
		docs, err := callOne(ctx, s, load, file)
		for _, d := range docs {
			out.Documents = append(out.Documents, show(d))
		}
		return err
	case sdk.KindCaptioner:
		text, err := callOne(ctx, s, caption, pictureOf(file))
		if err == nil {
			out.Pieces = []Piece{{Text: text}}
		}
		return err
	case sdk.KindEmbedder:
		input, err := h.inputOf(ctx, file)
		if err != nil {
			return err
		}
		windows, err := callOne(ctx, s, embed(sdk.Passage), input)
		for _, w := range windows {
			out.Pieces = append(out.Pieces, Piece{Range: &w.Range, Text: input.Text[w.Start:w.End], Vector: w.Vector})
		}
		return err
	}

	doc, err := h.documentOf(ctx, file)
	if err != nil {
		return err
	}
	switch s.kind {
	case sdk.KindTransformer:
		return runTransformer(ctx, s, doc, out)
	case sdk.KindChunker:
		ranges, err := callOne(ctx, s, chunk, doc)
		for _, r := range ranges {
			out.Pieces = append(out.Pieces, Piece{Range: &r, Text: doc.Text[r.Start:r.End]})
		}
		return err
	}
	hits := s.hitsOf(file.Name, doc)
	results, err := rerank(sdk.Search{Query: query, Now: time.Now()})(ctx, s, hits)
	for i, r := range results {
		if r.refusal != nil {
			return r.refusal
		}
		out.Pieces = append(out.Pieces, Piece{Text: hits[i].Text, Score: &r.value})
	}
	return err
}
