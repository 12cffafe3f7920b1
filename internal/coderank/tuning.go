package coderank

import "github.com/anole/anole/internal/ablation"

// These are the strengths of the rules, in log odds: a penalty of 2.5 turns a score of 0.9 into 0.42. They were
// chosen on the questions of the code suite, which docs/benchmarks.md describes. They are variables so that the
// benchmark can turn each off, and nothing else changes them.
var (
	// testPenalty is what tests, examples and generated code lose, unless the query asks for them.
	testPenalty = 2.5
	// documentationPenalty is the same for a repository's documentation.
	documentationPenalty = 3.0
	// fileNameGain is for a file whose whole name is in the query, and fileHitsGain for the one with the most hits.
	fileNameGain = 2.0
	fileHitsGain = 1.0
	// shortSlope is what a passage loses for being e times shorter than fullLines.
	shortSlope = 0.75
	// noFunctionPenalty is for a passage in which no function, class or module starts.
	noFunctionPenalty = 1.0
	// mentionGain is for the definition of an identifier in a longer query.
	mentionGain = 1.5
)

// These rules are on at 1 and off at 0.
var (
	// definitionsFirst pins the definition of a query's name at the top.
	definitionsFirst = 1.0
	// partialNames lets a few words of a name find it, as FromSecondMeta finds getPageSizeFromSecondMeta.
	partialNames = 1.0
)

const (
	// definitionScore is the least that the definition of a query's name scores.
	definitionScore = 0.9
	// Between these scores of the best source code, the penalties for roles come into force.
	answersFrom = 0.1
	answersAt   = 0.3
	// maxPinned leaves room in a reply for the uses of a name that has many definitions.
	maxPinned = 3
	// fullLines is the length, in lines of code, from which a passage is not short.
	fullLines = 12
	// changelogFactor multiplies documentationPenalty for a changelog, which names every feature and explains none.
	changelogFactor = 1.5
	// minProseScore is what prose must score to stay ahead of a definition. Under it, a hit is rarely relevant.
	minProseScore = 0.3
	// crowdedShare is the share of penalised hits above which source code is searched for separately.
	crowdedShare = 0.8
	// A database is a software project if it has minCodeFiles files of code, and they are minCodeShare of all.
	minCodeFiles = 5
	minCodeShare = 0.25
)

// Parts are what the ablation turns off.
var Parts = []ablation.Part{
	{Name: "definition", Variable: &definitionsFirst},
	{Name: "partial-names", Variable: &partialNames},
	{Name: "mention", Variable: &mentionGain},
	{Name: "tests-give-way", Variable: &testPenalty},
	{Name: "docs-give-way", Variable: &documentationPenalty},
	{Name: "file-name", Variable: &fileNameGain},
	{Name: "file-hits", Variable: &fileHitsGain},
	{Name: "short", Variable: &shortSlope},
	{Name: "no-function", Variable: &noFunctionPenalty},
}
