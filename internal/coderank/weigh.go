package coderank

import (
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/symbol"
)

// weigh adds each rule's log odds to the passages that it applies to. docs/search.md explains the rules by these names.
func (q *Query) weigh(passages []*Passage) {
	q.weighMentions(passages)
	fileShares := q.sharesOfHits(passages)
	relevance := sourceRelevance(passages)
	for _, p := range passages {
		p.add("role", -relevance*q.penaltyOf(p.role))
		// Documentation is named after the code that it describes, and would win back what it has lost.
		if p.IsCode() || q.wants(p.role) {
			p.add("file_name", fileNameGain*q.shareOfFileName(p.Source))
		}
		p.add("file_hits", fileHitsGain*fileShares[p.Source])
		// What the query names is wanted whatever its length and kind.
		if !p.IsCode() || p.Score == 0 || p.Parts["mention"] != 0 {
			continue
		}
		p.add("short", shortSlope*math.Log(fullness(p.Text())))
		if !q.wantsDeclaration() && !slices.ContainsFunc(p.Chunk.Defines, isImplementation) {
			p.add("no_function", -noFunctionPenalty)
		}
	}
}

// weighMentions favours the definitions of the query's names. If only the look-up has found the best one, it
// starts with the score of the last hit that a reply would have.
func (q *Query) weighMentions(passages []*Passage) {
	const inReply = 10
	var scores []float64
	for _, p := range passages {
		if p.Score > 0 {
			scores = append(scores, p.Score)
		}
	}
	if len(scores) == 0 || mentionGain == 0 {
		return
	}
	slices.Sort(scores)
	for _, name := range q.Names() {
		for i, m := range q.matches(name, passages) {
			p := m.passage
			if m.spelling == symbol.Partial || p.Parts["mention"] != 0 {
				continue
			}
			if i == 0 && p.Score == 0 {
				p.Score = scores[max(0, len(scores)-inReply)]
			}
			p.add("mention", mentionGain)
		}
	}
}

// sourceRelevance rises from 0 to 1 as the best hit in source code comes to look like an answer.
// Penalties are scaled by it, so that nothing moves behind code that has little to do with the query.
func sourceRelevance(passages []*Passage) float64 {
	best := 0.0
	for _, p := range passages {
		if p.role == source {
			best = max(best, p.Score)
		}
	}
	return min(max((best-answersFrom)/(answersAt-answersFrom), 0), 1)
}

func (p *Passage) add(rule string, logOdds float64) {
	if logOdds != 0 {
		p.Parts[rule] = logOdds
		p.Shift += logOdds
	}
}

// penaltyOf returns the log odds that a passage loses by its role.
func (q *Query) penaltyOf(r role) float64 {
	switch {
	case r == source || r == note || q.wants(r):
		return 0
	case r == documentation:
		return documentationPenalty
	case r == changelog:
		return changelogFactor * documentationPenalty
	}
	return testPenalty
}

// sharesOfHits returns the sum of each file's scores, as a share of the greatest sum. A file with many hits is more
// likely where the subject is dealt with. Files that are penalised are left out.
func (q *Query) sharesOfHits(passages []*Passage) map[string]float64 {
	shares := map[string]float64{}
	most := 0.0
	for _, p := range passages {
		if p.Score > 0 && q.penaltyOf(p.role) == 0 {
			shares[p.Source] += p.Score
			most = max(most, shares[p.Source])
		}
	}
	for source := range shares {
		shares[source] /= most
	}
	return shares
}

// folderFiles are the names of files that stand for their folder, so that router/index.ts counts as "router".
var folderFiles = []string{"index", "__init__", "mod"}

// shareOfFileName returns the share of the words of a file's name that the query has.
func (q *Query) shareOfFileName(source string) float64 {
	name := symbol.FileName(source)
	if slices.Contains(folderFiles, name) {
		name = path.Base(path.Dir(source))
	}
	words := wordsOf(name)
	found := 0
	for _, w := range words {
		if slices.ContainsFunc(q.words, w.standsFor) {
			found++
		}
	}
	return float64(found) / float64(max(len(words), 1))
}

// standsFor reports whether a word of a name is a word of a query, or is short for it, as config and args are.
func (w word) standsFor(typed word) bool {
	const shortest = 3
	return w.stem == typed.stem || len(w.stem) >= shortest && strings.HasPrefix(typed.text, w.stem)
}

var commentStarts = []string{"//", "/*", "*", "#", "--"}

// fullness returns a text's lines of code as a share of fullLines, above 0 and at most 1. Both searches favour short
// texts, and in code those are getters and constants, which seldom answer a question.
func fullness(text string) float64 {
	lines := 0
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		startsWith := func(start string) bool { return strings.HasPrefix(line, start) }
		if !slices.ContainsFunc(commentStarts, startsWith) && strings.ContainsFunc(line, unicode.IsLetter) {
			lines++
		}
	}
	return float64(min(max(lines, 1), fullLines)) / fullLines
}

// isImplementation reports whether a definition starts what the code does: a function, or a class or module of them.
func isImplementation(d corpus.Definition) bool {
	return !d.Secondary && (classOf(&d) == functionClass || d.Kind == "class" || d.Kind == "module")
}
