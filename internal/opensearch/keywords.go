package opensearch

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/bm25"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fusion"
)

// These keep a query under the 1,024 clauses that a cluster takes.
const (
	maxWords   = 256
	maxClauses = 600
	maxPhrases = 16
)

// exactScore is our BM25 as a Painless script. Lucene's own would not give the scores of a local database, because it
// rounds lengths and weighs a term by the counts of one shard.
const exactScore = `double score = 0; double norm = params.base + params.slope * doc['length'].value;
for (int i = 0; i < params.terms.size(); i++) {
  double f = termFreq(params.field, params.terms[i]);
  score += params.weights[i] * f / (f + norm);
}
return score;`

// keywords is the [fusion.Retriever] for a query's text.
type keywords struct {
	*view
	bm25.Query
	parsed    analysis.Query
	languages []*analysis.Language
	admitted  []object

	// counts has the number of chunks with each word that has been looked up.
	counts map[string]int
	// err is the first failure of a request. [bm25.Vocabulary] has no way to return one.
	err error
}

// usedLanguages returns the languages of the chunks, the most used first.
func (v *view) usedLanguages() []*analysis.Language {
	chunks := map[*analysis.Language]int{}
	for name, n := range v.head.Totals.Languages {
		language := analysis.Lookup(name)
		if language != nil {
			chunks[language] = n
		}
	}
	return bm25.ByUse(chunks)
}

func (v *view) keywords(q corpus.Query) (*keywords, error) {
	k := &keywords{view: v, languages: v.usedLanguages(), counts: map[string]int{}}
	k.parsed = analysis.ParseQuery(q.Text, k.languages)
	dropped := max(0, len(k.parsed.Terms)-maxWords)
	k.parsed.Terms = k.parsed.Terms[:len(k.parsed.Terms)-dropped]
	index := bm25.Index{Vocabulary: k, Languages: k.languages, Chunks: float64(v.head.Counts.Chunks)}
	k.Query = bm25.Weigh(k.parsed, index, q.Fuzzy)
	k.Reading.DroppedTerms = dropped
	return k, k.err
}

// among returns the retriever for the chunks that pass some clauses.
func (k *keywords) among(admitted []object) *fusion.Keywords {
	filtered := *k
	filtered.admitted = admitted
	return &fusion.Keywords{Words: &filtered, Traits: k.Traits}
}

// phrases returns a clause for each phrase that the query quotes.
func (k *keywords) phrases() (clauses []object) {
	for _, phrase := range k.parsed.Phrases[:min(len(k.parsed.Phrases), maxPhrases)] {
		clauses = append(clauses, k.phrase(phrase))
	}
	return clauses
}

func (k *keywords) phrase(words []string) object {
	var ways []object
	for _, language := range k.languages {
		var terms []string
		for _, word := range words {
			terms = append(terms, termOf(language, word))
		}
		ways = append(ways, object{"match_phrase": object{"sequence": strings.Join(terms, " ")}})
	}
	return boolean("should", ways...)
}

// Expect is part of [bm25.Vocabulary].
func (k *keywords) Expect(words []string) {
	words = uncached(k.counts, words, func(word string) string { return word })
	if len(words) == 0 || k.err != nil {
		return
	}
	var all []string
	var each []object
	for _, word := range words {
		forms := termsOf(k.languages, word)
		all = append(all, forms...)
		each = append(each, anyOf("words", forms...))
	}

	var a answer
	counts := object{"words": object{"filters": object{"filters": each}}}
	a, k.err = k.ask(k.ctx, anyOf("words", all...), object{"size": 0, "aggs": counts})
	buckets := a.Aggregations["words"].Buckets
	for i := range min(len(buckets), len(words)) {
		k.counts[words[i]] = buckets[i].Count
	}
}

// Count is part of [bm25.Vocabulary].
func (k *keywords) Count(word string) int {
	k.Expect([]string{word})
	return k.counts[word]
}

// Near is part of [bm25.Vocabulary].
func (k *keywords) Near(word string, allowed int, yield func(near string, edits int, count uint64)) {
	if k.err != nil {
		return
	}
	var a answer
	suggester := object{
		"field": "spellings", "max_edits": allowed, "prefix_length": 0, "min_word_length": 3,
		"suggest_mode": "always", "sort": "frequency", "size": 100,
	}
	body := object{"size": 0, "suggest": object{"near": object{"text": word, "term": suggester}}}
	a, k.err = k.ask(k.ctx, object{"match_none": object{}}, body)
	for _, suggestion := range a.Suggest["near"] {
		for _, option := range suggestion.Options {
			if edits, ok := bm25.Edits([]rune(word), []byte(option.Text), allowed); ok {
				yield(option.Text, edits, option.Freq)
			}
		}
	}
}

// Containing is part of [bm25.Vocabulary]. A text field cannot be aggregated, so the cluster is asked to rewrite a
// wildcard query, which it explains as a list of the words that fit.
func (k *keywords) Containing(letters string, yield func(word string)) {
	if k.err != nil {
		return
	}
	var reply struct {
		Explanations []struct {
			Explanation string `json:"explanation"`
		} `json:"explanations"`
	}
	wildcard := object{"spellings": object{"value": "*" + letters + "*", "rewrite": "top_terms_1000"}}
	path := "/" + k.head.index + "/_validate/query?rewrite=true&all_shards=true"
	k.err = k.db.Do(k.ctx, http.MethodPost, path, object{"query": object{"wildcard": wildcard}}, &reply)
	for _, shard := range reply.Explanations {
		for _, match := range rewrittenWord.FindAllStringSubmatch(shard.Explanation, -1) {
			yield(match[1])
		}
	}
}

var rewrittenWord = regexp.MustCompile(`spellings:([\pL\pM]+)`)

func (k *keywords) Top(ctx context.Context, n int) ([]fusion.Match, error) {
	var clauses []object
	heaviestFirst := func(a, b bm25.Term) int { return cmp.Compare(b.Weight, a.Weight) }
	for _, t := range slices.SortedFunc(slices.Values(k.Terms), heaviestFirst) {
		// Lucene multiplies the boost by its own IDF, so ours is divided out.
		boost := t.Weight / bm25.IDF(t.Count, k.Chunks)
		for _, term := range termsOf(k.languages, t.Word) {
			clauses = append(clauses, object{"term": object{"words": object{"value": term, "boost": boost}}})
		}
	}
	if len(clauses) == 0 {
		return nil, nil
	}
	query := object{
		"should":               clauses[:min(len(clauses), maxClauses)],
		"minimum_should_match": 1,
		"filter":               append([]object{}, k.admitted...),
	}
	// Lucene's scores only approximate ours, so more candidates are taken than are wanted.
	candidates, err := k.best(object{"bool": query}, 2*n+32)
	if err != nil {
		return nil, err
	}
	return rescore(ctx, k, candidates, n)
}

func (k *keywords) Values(_ context.Context, refs []fusion.Ref) ([]float64, error) {
	meanLength := float64(max(k.head.Totals.Length, 1)) / float64(k.head.Counts.Chunks)
	return k.scores(kindChunk, "words", refs, meanLength)
}

func (k *keywords) Contexts(_ context.Context, refs []fusion.Ref) ([]float64, error) {
	firsts, contexts, err := k.contexts(refs)
	if err != nil {
		return nil, err
	}
	var length, distinct float64
	for i, c := range contexts {
		if i == 0 || firsts[i] != firsts[i-1] {
			length += float64(c.Length)
			distinct++
		}
	}
	return k.scores(kindContext, "around", firsts, max(length, 1)/max(distinct, 1))
}

// scores has the cluster run [exactScore] on a field of some chunks or contexts.
func (k *keywords) scores(kind byte, field string, refs []fusion.Ref, meanLength float64) ([]float64, error) {
	values := make([]float64, len(refs))
	if len(k.Terms) == 0 || len(refs) == 0 {
		return values, nil
	}
	var terms []string
	var weights []float64
	for _, t := range k.Terms {
		for _, term := range termsOf(k.languages, t.Word) {
			terms = append(terms, term)
			weights = append(weights, t.Weight)
		}
	}
	norm := bm25.NewNorm(meanLength)
	params := object{"field": field, "terms": terms, "weights": weights, "base": norm.Base, "slope": norm.Slope}
	script := object{"source": exactScore, "params": params}

	scores := map[fusion.Ref]float64{}
	for some := range slices.Chunk(refs, pageSize) {
		scored := object{"query": anyOf("_id", idsOf(kind, some)...), "script": script}
		matches, err := k.best(object{"script_score": scored}, len(some))
		if err != nil {
			return nil, err
		}
		for _, m := range matches {
			scores[m.Ref] = min(m.Value, 1)
		}
	}
	for i, ref := range refs {
		values[i] = scores[ref]
	}
	return values, nil
}
