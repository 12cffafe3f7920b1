package web

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/anole/anole/host"
)

const (
	// maxAdjustments is how many of the rules that moved a hit are named, after its words and its meaning.
	maxAdjustments = 2
	// maxQuotedWords is how many of the query's words a reason lists.
	maxQuotedWords = 5
)

// A reason says in words what one part of a score did. docs/search.md has all the parts, under the same names.
type reason struct {
	Text  string  `json:"text"`
	Part  string  `json:"part"`
	Value float64 `json:"value"`
	// weight is roughly what the part did to the score's log odds, so that the weightiest can be chosen.
	weight float64
}

func verdict(score float64) string {
	switch {
	case score >= 0.75:
		return "Strong match"
	case score >= strongScore:
		return "Good match"
	case score >= 0.3:
		return "Possible match"
	}
	return "Weak match"
}

// explain returns the few parts that decided a hit's score: the two searches with the stronger first, and then the
// rules that moved it most. A definition comes before all, since it is first whatever the searches say.
func explain(hit host.Result) []reason {
	parts := hit.Explain
	var signals []reason
	if keyword, ran := parts["keyword"]; ran {
		signals = append(signals, reason{describeWords(hit), "keyword", keyword, keyword})
	}
	if vector, ran := parts["vector"]; ran {
		signals = append(signals, reason{describeMeaning(vector), "vector", vector, vector})
	} else if estimate, isMissing := parts["vector_estimate"]; isMissing {
		const text = "It has no vector yet, so its meaning is guessed from its words."
		signals = append(signals, reason{text, "vector_estimate", estimate, 0})
	}
	slices.SortStableFunc(signals, weightiestFirst)

	reasons := []reason{}
	if parts["definition"] > 0 {
		reasons = append(reasons, reason{"It defines the name that you typed.", "definition", parts["definition"], 0})
	}
	rules := adjustments(hit)
	slices.SortStableFunc(rules, weightiestFirst)
	return slices.Concat(reasons, signals, rules[:min(len(rules), maxAdjustments)])
}

func weightiestFirst(a, b reason) int { return cmp.Compare(b.weight, a.weight) }

func describeWords(hit host.Result) string {
	var words []string
	for _, match := range hit.Matches {
		word := "“" + strings.ToLower(hit.Text[match.Start:match.End]) + "”"
		if len(words) < maxQuotedWords && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	switch {
	case len(words) > 0:
		return "It has " + strings.Join(words, ", ") + "."
	case hit.Explain["keyword"] > 0:
		return "Its title, headings, name or metadata have some of your words."
	}
	return "It has none of your words."
}

func describeMeaning(vector float64) string {
	switch {
	case vector >= 0.5:
		return "It is very close in meaning."
	case vector >= 0.3:
		return "It is close in meaning."
	case vector >= 0.15:
		return "It is loosely related in meaning."
	}
	return "It is not close in meaning."
}

// codeRules are the parts that hold the log odds which a rule for source code has added.
var codeRules = []reason{
	{Part: "role", Text: "Tests, examples and documentation rank below source code."},
	{Part: "file_name", Text: "Its file's name fits your question."},
	{Part: "file_hits", Text: "Its file has other good hits."},
	{Part: "mention", Text: "It defines a name in your question."},
	{Part: "short", Text: "It ranks lower for being only a few lines."},
	{Part: "no_function", Text: "It ranks lower because no function or class starts in it."},
}

// adjustments returns the parts beyond the two searches that have made a difference that one would notice.
func adjustments(hit host.Result) []reason {
	const (
		noticeable = 0.2
		// logOddsPerScore is the slope of the log odds at a score of 0.5.
		logOddsPerScore = 4
	)
	var reasons []reason
	add := func(part, text string, logOdds float64) {
		value, has := hit.Explain[part]
		if has && math.Abs(logOdds) >= noticeable {
			reasons = append(reasons, reason{text, part, value, math.Abs(logOdds)})
		}
	}
	parts := hit.Explain
	for _, rule := range codeRules {
		add(rule.Part, rule.Text, parts[rule.Part])
	}
	add("phrase", "It has the words that you quoted, as written.", logOddsPerScore*parts["phrase"])
	add("ceiling", "The score is capped, as your words are common ones or were corrected.", 1)
	add("keyword_context", "The rest of its document has your words too.",
		logOddsPerScore*max(parts["keyword_context"]-parts["keyword"], 0))
	add("demoted_from", "It was moved down to let other passages come first.",
		logOddsPerScore*(parts["demoted_from"]-hit.Score))

	reranked := cmp.Or(parts["demoted_from"], hit.Score) - parts["first_ranking"]
	if reranked > 0 {
		add("first_ranking", "The reranker raised it.", logOddsPerScore*reranked)
	} else {
		add("first_ranking", "The reranker lowered it.", logOddsPerScore*reranked)
	}
	return reasons
}
