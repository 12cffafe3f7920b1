// Package index finds chunks by keywords, by vectors or by both.
//
// An index is a set of segments. A [Writer] makes one from a run of documents,
// and it never changes afterwards: a deleted document is named to the
// [Searcher], and segments are merged by writing their live documents anew.
//
// Begin with writer.go and searcher.go. A search gathers candidates through retrievers.go, and package fusion
// scores them.
//
// # Segment layout
//
// A segment is one memory-mapped file of named sections, with a version in its
// header and a table and checksums at its end. Chunks are numbered from zero in
// the order of their documents' keys, and every section refers to them by number.
//
//	vectors              float32 vectors, read only to rescore the best
//	vector/SPACE/...     int8 vectors, and the graph that links them
//	text/...             dictionaries, block postings, positions and lengths
//	documents            for each document: key (u64), first chunk (u32),
//	                     place in attributes (u64); then one more entry as an end
//	attributes           for each document, what filters look at: the time,
//	                     source and content type, then the metadata as JSON
//
// The packages container, vector and text under internal give the bytes of the
// file and of their sections. A reader ignores sections that it does not know,
// so one that only speeds up a search can be added within a version. Any other
// change needs a new version, and so does a change to the analysis of text.
package index
