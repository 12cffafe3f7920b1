package corpus

import "time"

// Query asks for the best chunks by keywords, by vectors or by both.
type Query struct {
	// Text is searched by keyword. It is empty in a pure vector search.
	Text string
	// Fuzzy lets a misspelt word match.
	Fuzzy bool
	// Vectors holds the query's unit vector in each space to search. It is
	// empty in a pure keyword search.
	Vectors map[string][]float32
	// Lookup, if not nil, takes the place of Text and Vectors. The hits' scores are then sums of its weights.
	Lookup *Lookup
	Filter Filter
	// Only, if not nil, has the keys of the documents that may be found, and
	// Except those of documents that must not. Both are in order.
	Only, Except []uint64
	// Limit is the greatest number of hits.
	Limit int
	// Explain asks for the Parts of each hit.
	Explain bool
}

// Filter restricts a query to some documents, before they are ranked. The zero
// Filter admits all.
type Filter struct {
	// Source is a glob, a file or a folder to admit, and ExcludeSource one to leave out.
	Source, ExcludeSource string
	ContentType           string
	// After and Before bound the document's date. Each is a day, a month or a year, and all of it is included.
	After, Before string
	// Conditions must all hold.
	Conditions []Condition
}

// Condition compares one metadata value, or the file's time under the key
// "modified". Op is "=", "!=", ">", ">=", "<" or "<=".
type Condition struct {
	Key, Op, Value string
	// Any takes the place of the other fields. It holds if all the conditions of one of its lists hold.
	Any [][]Condition
}

// Attributes are the parts of a document that a [Filter] looks at.
type Attributes struct {
	Source      string
	ContentType string
	Modified    time.Time
	Metadata    map[string]any
}

// Hit is a chunk that answers a query.
type Hit struct {
	// Key is the document's key, and Chunk counts from 0.
	Key   uint64
	Chunk int
	// Score lies in 0 to 1 and means the same from one query to the next.
	Score float64
	// Parts are the named terms behind Score.
	Parts map[string]float64
	// Reading is shared by the hits of a query, and is nil if it had no text.
	Reading *Reading
}

// Reading is how a keyword search understood a query's text.
type Reading struct {
	// Languages are those in which it was stemmed, the most used first.
	Languages []string
	// Words has what was found for each folded word that the index could match.
	Words map[string]Word
	// PhraseMissing is set if no admitted chunk holds what the query quotes.
	PhraseMissing bool
	// PhraseRelaxed is set if what the query quotes was not demanded, so that hits may lack it.
	PhraseRelaxed bool
	// Corrections has each word that was taken for a typo, in the order of the query.
	Corrections []Correction
	// OnlyStopWords is set if the query has no word that says what it is about. Its hits score under 0.3.
	OnlyStopWords bool
	// DroppedTerms counts the terms that were left out because a cluster takes only so many.
	DroppedTerms int
}

// Correction is a word that was taken for a typo, and its replacement. Both are folded.
type Correction struct {
	Typed, Word string
}

// Word is a word of a query, after any typo is corrected.
type Word struct {
	Text string
	// Weight is its share of the most that the query could score.
	Weight float64
	// Compounds are the compound words, or the parts of one, that were searched for with it.
	Compounds []string
}
