package coderank

import "github.com/anole/anole/internal/ablation"

// The strengths of the rules, in log odds. They were chosen on the questions of the code suite, which
// docs/benchmarks.md describes. Only the ablation changes them.
var (
	// testPenalty is also for examples and generated code.
	testPenalty          = 2.5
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
	definitionsFirst = 1.0
	partialNames     = 1.0
)

const (
	// definitionScore is the least that the definition of a query's name scores.
	definitionScore = 0.9
	// Between these scores of the best source code, the penalties for roles come into force.
	answersFrom = 0.1
	answersAt   = 0.3
	// mostPinned leaves room in a reply for the uses of a name that has many definitions.
	mostPinned = 3
	// fullLines is the length, in lines of code, from which a passage is not short.
	fullLines = 12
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
