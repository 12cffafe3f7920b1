package sdk

import "time"

// Reranker gives new scores to the best hits of a search.
type Reranker struct {
	Info
	// Needs names other rerankers. The host runs them first and passes their
	// scores in Candidate.Scores, because plugins never call each other.
	Needs []string `json:"needs,omitempty"`

	// Rerank returns one score for each candidate, in the candidates' order.
	Rerank func(Settings, Search, []Candidate) ([]Score, error) `json:"-"`
}

// Search is the question that the candidates answer.
type Search struct {
	// Query is empty in a search by picture.
	Query string `json:"query"`
	// Now is the time of the search. A Wasm plugin has no real clock.
	Now time.Time `json:"now,omitzero"`
}

// Candidate is one hit of the first ranking.
type Candidate struct {
	// Text is the passage, or a picture's caption.
	Text        string         `json:"-"`
	Title       string         `json:"title,omitempty"`
	Source      string         `json:"source"`
	ContentType string         `json:"content_type"`
	Headings    []string       `json:"headings,omitempty"`
	Metadata    map[string]any `json:"metadata,omitempty"`
	Modified    time.Time      `json:"modified,omitzero"`
	// Score is the first ranking's score, from 0 to 1.
	Score float64 `json:"score"`
	// Scores holds the score of each reranker in Reranker.Needs, by name. One
	// that failed is absent.
	Scores map[string]float64 `json:"scores,omitempty"`
}

// Score is the result for one candidate.
type Score struct {
	// Value, from 0 to 1, replaces the candidate's score.
	Value float64 `json:"score"`
	// Parts are the named terms behind Value, shown to a user who asks why.
	Parts map[string]float64 `json:"parts,omitempty"`
	// Err leaves this candidate with the score that it had.
	Err error `json:"-"`
}
