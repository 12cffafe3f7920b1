package host

import (
	"context"

	"github.com/anole/anole/host/internal/citation"
	"github.com/anole/anole/host/internal/search"
	"github.com/anole/anole/internal/corpus"
)

// SearchRequest is a question: a Query, an Image, or a document that hits are to be SimilarTo. Its other fields limit
// the hits (TopK, Brief, MinScore), filter the documents (Source, ExcludeSource, ContentType, Filters, After, Before),
// and choose how to rank (Mode, Rerank, RerankStrategy, Sort). docs/search.md explains them.
type SearchRequest = search.Request

// SearchReply is the answer: Results, and perhaps More, Corrections, Unread and Warnings.
type SearchReply = search.Reply

// Result is one passage that a search found, with its Score, Citation, Document and Text.
type Result = search.Result

// Mention is a hit that is listed by its Citation, Headings and Score, and not quoted.
type Mention = search.Mention

// Correction is a Word of the query that was taken for a typo, and its Replacement.
type Correction = search.Correction

// Document names a document by its DocID and Source, and has its Title, ContentType and Date.
type Document = citation.Document

// Location is where a passage lies in its file: its Lines, Page, Rows or Part, as far as the format tells.
type Location = citation.Location

// Filter compares the metadata under Key, or the file's time under "modified", with Value.
// Op is "=", "!=", ">", ">=", "<" or "<=".
type Filter = corpus.Condition

// Search returns the passages that best answer a query. If the embedding model or the reranker cannot be used, it still
// answers, with a warning.
func (e *Engine) Search(ctx context.Context, req SearchRequest) (*SearchReply, error) {
	return e.searcher().Search(ctx, req)
}

// SearchAll searches several databases, each with its own embedding model and reranker, and merges the hits by their
// calibrated scores. A database that is busy or damaged is left out, with a warning.
func SearchAll(ctx context.Context, engines []*Engine, req SearchRequest) (*SearchReply, error) {
	var searchers []*search.Searcher
	for _, e := range engines {
		searchers = append(searchers, e.searcher())
	}
	return search.All(ctx, searchers, req)
}

func (e *Engine) searcher() *search.Searcher {
	return &search.Searcher{
		DB: e.visible(), Access: e.access, Plugins: e.plugins,
		Patient: !e.serving, ReadPicture: e.readPicture, UnderWay: e.underWay(),
	}
}
