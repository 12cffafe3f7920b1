package search

import (
	"context"
	"slices"

	"github.com/anole/anole/host/internal/role"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/coderank"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fusion"
)

const (
	// maxDefinitions bounds the chunks that the look-up of one name reads.
	maxDefinitions = 32
	// ruledHits is how many of the best hits the rules for code reorder. It does not depend on the request,
	// so that asking for more hits extends the same ranking.
	ruledHits = 64
)

// retrieveCode is [search.retrieve] for a database that may hold code. It adds the definitions of the query's
// names to the hits, and orders them all by the rules of package coderank.
func (q *search) retrieveCode(ctx context.Context, db backend.Reader, query corpus.Query) ([]*candidate, error) {
	rules := coderank.Parse(q.req.Query)
	definitions, err := q.lookUp(ctx, db, query, rules)
	if err != nil {
		return nil, err
	}
	codeFiles := q.snapshot.Counts.ContentTypes[coderank.ContentType]
	if codeFiles == 0 && len(definitions) == 0 {
		return q.candidates(ctx, db, query)
	}

	query.Limit = max(query.Limit, ruledHits)
	defined := rules.DefinedName(passagesOf(db, definitions))
	// A name that the code defines must not be corrected as a typo.
	query.Fuzzy = query.Fuzzy && defined == ""
	isIdentifier := defined != "" && !rules.Name.IsWord()
	if isIdentifier {
		// This drops a keyword such as "func", which the name's uses do not have.
		query.Text = rules.Name.String()
	}
	found, err := q.candidates(ctx, db, query)
	if err != nil {
		return nil, err
	}
	split := min(len(found), ruledHits)
	ruled := slices.Clone(found[:split])
	rest := found[split:]
	if err := load(db, ruled, (*candidate).loadChunk); err != nil {
		return nil, err
	}

	isRepository := coderank.IsRepository(codeFiles, q.snapshot.Counts.Documents)
	var further []corpus.Query
	// Someone may type "parseconfig" for ParseConfig. Its uses are spelt like the definition, so that is searched too.
	if isIdentifier && defined != rules.Name.Text {
		further = append(further, withWords(query, defined))
	}
	if len(ruled) == ruledHits && rules.IsCrowded(passagesOf(db, ruled), isRepository) {
		further = append(further, onlySource(query))
	}
	for _, other := range further {
		other.Limit = ruledHits
		hits, err := db.Search(ctx, other)
		if err != nil {
			return nil, err
		}
		ruled = append(ruled, candidatesOf(hits)...)
	}

	ruled = distinct(append(ruled, definitions...))
	if err := load(db, ruled, (*candidate).loadChunk); err != nil {
		return nil, err
	}
	ruled = q.applyRules(db, rules, ruled, isRepository)
	return distinct(append(ruled, keepBehind(ruled, rest)...)), nil
}

// withWords returns a keyword search for other words, under the same filters.
func withWords(query corpus.Query, words string) corpus.Query {
	query.Text = words
	query.Vectors = nil
	return query
}

// onlySource returns the same search among source code alone.
func onlySource(query corpus.Query) corpus.Query {
	isSource := corpus.Condition{Key: "role", Op: "=", Value: role.Source}
	query.Filter.Conditions = append(slices.Clip(query.Filter.Conditions), isSource)
	return query
}

// lookUp returns the chunks that may define a name of the query, without scores.
func (q *search) lookUp(
	ctx context.Context, db backend.Reader, query corpus.Query, rules *coderank.Query,
) ([]*candidate, error) {
	if query.Text == "" {
		return nil, nil
	}
	var found []*candidate
	query.Limit = maxDefinitions
	for _, name := range rules.Names() {
		query.Lookup = name.Lookup()
		hits, err := db.Search(ctx, query)
		if err != nil {
			return nil, err
		}
		for _, hit := range hits {
			found = append(found, &candidate{Hit: corpus.Hit{Key: hit.Key, Chunk: hit.Chunk}})
		}
	}
	return found, load(db, found, (*candidate).loadChunk)
}

// passagesOf returns what the rules need to know of some candidates, whose entries and chunks have been read.
func passagesOf(db backend.Reader, candidates []*candidate) []*coderank.Passage {
	passages := make([]*coderank.Passage, len(candidates))
	for i, c := range candidates {
		p := &coderank.Passage{Attributes: c.entry.Attributes(), Chunk: c.chunk, Score: c.Score}
		p.Text = func() string {
			// A text that cannot be read counts as empty here. It fails the search if the reply wants it.
			_ = c.loadText(db)
			return c.text
		}
		if p.IsCode() {
			p.Role, _ = p.Metadata["role"].(string)
		} else {
			p.Role = role.Of(p.Source)
		}
		passages[i] = p
	}
	return passages
}

// applyRules returns the candidates in their new order. It drops those that only the look-up found, if they turn out
// not to define the name.
func (q *search) applyRules(
	db backend.Reader, rules *coderank.Query, all []*candidate, isRepository bool,
) []*candidate {
	passages := passagesOf(db, all)
	var ordered []*candidate
	for _, p := range rules.Rank(passages, isRepository) {
		ordered = append(ordered, all[slices.Index(passages, p)])
		q.isRelevant = true
	}
	pinned := len(ordered)
	for i, c := range all {
		p := passages[i]
		if p.Score > 0 && !p.IsPinned {
			ordered = append(ordered, c)
		}
		c.Score = p.Score
		c.shift = p.Shift
		c.isPinned = p.IsPinned
		c.isCode = p.IsCode()
		for rule, value := range p.Parts {
			c.explain(rule, value)
		}
	}
	sortByPriority(ordered[pinned:])
	return ordered
}

// keepBehind penalises the further candidates just enough that none overtakes the last one that the rules ordered.
func keepBehind(ruled, further []*candidate) []*candidate {
	for _, c := range further {
		last := ruled[len(ruled)-1]
		c.shift = min(0, fusion.LogOdds(last.priority())-fusion.LogOdds(c.Score))
	}
	return further
}

// distinct keeps the first candidate for each chunk.
func distinct(candidates []*candidate) []*candidate {
	return firstOfEach(candidates, func(c *candidate) fusion.Ref { return fusion.Ref{Key: c.Key, Chunk: c.Chunk} })
}
