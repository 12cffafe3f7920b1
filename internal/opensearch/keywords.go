package opensearch

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/bm25"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fusion"
)

// A cluster takes 1,024 clauses in a query.
const mostWords, mostClauses = 256, 600

// exactScore is our BM25. Lucene's own rounds lengths, and weighs a term by one shard's counts.
const exactScore = `double score = 0; double norm = params.base + params.slope * doc['length'].value;
for (int i = 0; i < params.terms.size(); i++) { double f = termFreq(params.field, params.terms[i]); score += params.weights[i] * f / (f + norm); }
return score;`

// keywords is the [fusion.Retriever] for a query's text.
type keywords struct {
	*view
	languages []*analysis.Language
	// terms is empty if no chunk can match.
	terms    []bm25.Term[struct{}]
	admitted []object
	literal  float64
	reading  *corpus.Reading

	// counts has the number of chunks with each word that has been looked up.
	counts map[string]int
	err    error
}

func (v *view) keywords(q corpus.Query, admitted []object) (*keywords, error) {
	k := &keywords{view: v, admitted: admitted, counts: map[string]int{}}
	chunks := map[*analysis.Language]int{}
	for name, n := range v.head.Totals.Languages {
		if language := analysis.Lookup(name); language != nil {
			chunks[language] = n
		}
	}
	k.languages = bm25.ByUse(chunks)
	parsed := analysis.ParseQuery(q.Text, k.languages)
	dropped := max(0, len(parsed.Terms)-mostWords)
	parsed.Terms = parsed.Terms[:len(parsed.Terms)-dropped]
	k.count(bm25.Words(parsed)...)
	k.terms, k.literal = bm25.Weigh(parsed, float64(v.head.Counts.Chunks), q.Fuzzy, k)
	k.reading = bm25.Reading(parsed, k.languages, k.terms)
	k.reading.DroppedTerms = dropped
	if k.err != nil || len(parsed.Phrases) == 0 {
		return k, k.err
	}
	quoted := slices.Clone(admitted)
	for _, phrase := range parsed.Phrases[:min(len(parsed.Phrases), 16)] {
		quoted = append(quoted, k.phrase(phrase))
	}
	found, err := v.best(boolean("filter", quoted...), 1)
	// Where no chunk has the phrase, vectors may still find a paraphrase.
	if k.reading.PhraseMissing = len(found) == 0; len(found) == 0 {
		k.terms = nil
		k.reading.PhraseRelaxed = true
	} else {
		k.admitted = quoted
	}
	return k, err
}

func (k *keywords) forms(word string) (terms []string) {
	for _, language := range k.languages {
		terms = append(terms, termOf(language, word))
	}
	return terms
}

func (k *keywords) phrase(words []string) object {
	if len(words) == 1 {
		return anyOf("words", k.forms(words[0])...)
	}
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

func (k *keywords) count(words ...string) {
	if words = lacking(k.counts, words, func(word string) string { return word }); len(words) == 0 || k.err != nil {
		return
	}
	var all []string
	var each []object
	for _, word := range words {
		all, each = append(all, k.forms(word)...), append(each, anyOf("words", k.forms(word)...))
	}
	var a answer
	a, k.err = k.ask(k.ctx, anyOf("words", all...), object{"size": 0, "aggs": object{"words": object{"filters": object{"filters": each}}}})
	buckets := a.Aggregations["words"].Buckets
	for i := range min(len(buckets), len(words)) {
		k.counts[words[i]] = buckets[i].Count
	}
}

// LookUp is part of [bm25.Vocabulary].
func (k *keywords) LookUp(word string) (int, struct{}) {
	k.count(word)
	return k.counts[word], struct{}{}
}

// Near is part of [bm25.Vocabulary].
func (k *keywords) Near(word string, allowed int, yield func(near string, edits int, count uint64)) {
	if k.err != nil {
		return
	}
	var a answer
	a, k.err = k.ask(k.ctx, object{"match_none": object{}}, object{"size": 0, "suggest": object{"near": object{"text": word, "term": object{
		"field": "spellings", "max_edits": allowed, "prefix_length": 0, "min_word_length": 3, "suggest_mode": "always", "sort": "frequency", "size": 100,
	}}}})
	for _, suggestion := range a.Suggest["near"] {
		for _, option := range suggestion.Options {
			if edits, ok := bm25.Edits([]rune(word), []byte(option.Text), allowed); ok {
				yield(option.Text, edits, option.Freq)
			}
		}
	}
}

func (k *keywords) Top(ctx context.Context, n int) ([]fusion.Match, error) {
	var clauses []object
	for _, t := range slices.SortedFunc(slices.Values(k.terms), func(a, b bm25.Term[struct{}]) int { return cmp.Compare(b.Weight, a.Weight) }) {
		for _, term := range k.forms(t.Word) {
			// Lucene multiplies by its own measure of rarity.
			clauses = append(clauses, object{"term": object{"words": object{"value": term, "boost": t.Weight / bm25.IDF(t.Count, float64(k.head.Counts.Chunks))}}})
		}
	}
	if len(clauses) == 0 {
		return nil, nil
	}
	query := object{"should": clauses[:min(len(clauses), mostClauses)], "minimum_should_match": 1, "filter": append([]object{}, k.admitted...)}
	candidates, err := k.best(object{"bool": query}, 2*n+32)
	if err != nil {
		return nil, err
	}
	return rescore(ctx, k, candidates, n)
}

func (k *keywords) Values(_ context.Context, refs []fusion.Ref) ([]float64, error) {
	return k.scores(kindChunk, "words", refs, float64(max(k.head.Totals.Length, 1))/float64(k.head.Counts.Chunks))
}

func (k *keywords) Contexts(_ context.Context, refs []fusion.Ref) ([]float64, error) {
	firsts, contexts, err := k.contexts(refs)
	if err != nil {
		return nil, err
	}
	var length, distinct float64
	for i, c := range contexts {
		if i == 0 || firsts[i] != firsts[i-1] {
			length, distinct = length+float64(c.Length), distinct+1
		}
	}
	return k.scores(kindContext, "around", firsts, max(length, 1)/max(distinct, 1))
}

func (k *keywords) scores(kind byte, field string, refs []fusion.Ref, meanLength float64) ([]float64, error) {
	values := make([]float64, len(refs))
	if len(k.terms) == 0 || len(refs) == 0 {
		return values, nil
	}
	var terms []string
	var weights []float64
	for _, t := range k.terms {
		for _, term := range k.forms(t.Word) {
			terms, weights = append(terms, term), append(weights, t.Weight)
		}
	}
	norm := bm25.NewNorm(meanLength)
	script := object{"source": exactScore, "params": object{"field": field, "terms": terms, "weights": weights, "base": norm.Base, "slope": norm.Slope}}
	scores := map[fusion.Ref]float64{}
	for some := range slices.Chunk(refs, pageSize) {
		matches, err := k.best(object{"script_score": object{"query": anyOf("_id", idsOf(kind, some)...), "script": script}}, len(some))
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
