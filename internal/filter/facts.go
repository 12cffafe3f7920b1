package filter

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/anole/anole/internal/corpus"
)

// An index that cannot run [Matcher.Match] can store a document's facts instead, and run [Matcher.Tests] on them.
// A fact is a hash of a key, a kind, and a value in bytes that sort as it does.
//
// Facts are stored. So any change in those of a document, as by a new date layout or a new rule in [DateOf],
// needs a higher analysisVersion in package opensearch.
const (
	factText         = 't' // The text of any value but a JSON number.
	factDigits       = 'w' // The text of a JSON number.
	factNumber       = 'x' // The value of a number, also of one in a string.
	factDate         = 'd' // A date that is not a number.
	factNumericDate  = 'y' // A date that is a number too, such as 2025.
	factDocumentDate = 'a' // The result of DateOf, under the empty key.

	// Texts that start with the same longestText bytes are told apart, but not ordered.
	longestText = 256
)

func factPrefix(key string, kind byte) string {
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%x%c", sum[:8], kind)
}

// dateBytes flips the sign bit, so that times before 1970 sort first.
func dateBytes(t time.Time) string {
	return fmt.Sprintf("%016x%09d", uint64(t.Unix())^1<<63, t.Nanosecond())
}

func textBytes(s string) string {
	if len(s) > longestText {
		sum := sha256.Sum256([]byte(s))
		return fmt.Sprintf("%s%x", s[:longestText], sum[:8])
	}
	return s
}

// Facts returns the facts of a document, in order.
func Facts(a corpus.Attributes) (facts []string) {
	if !a.Modified.IsZero() {
		facts = append(facts, factPrefix(modifiedKey, factDate)+dateBytes(a.Modified))
	}
	date := DateOf(a)
	if !date.IsZero() {
		facts = append(facts, factPrefix("", factDocumentDate)+dateBytes(date))
	}
	keys := appendKeys(nil, "", a.Metadata)
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if key == modifiedKey {
			continue
		}
		anyAt(a.Metadata, key, func(value any) bool {
			facts = appendFacts(facts, key, scalarOf(key, value))
			return false
		})
	}
	slices.Sort(facts)
	return slices.Compact(facts)
}

// appendFacts appends one fact for each type that a value can be read as.
func appendFacts(facts []string, key string, v scalar) []string {
	textKind := byte(factText)
	if v.isJSONNumber {
		textKind = factDigits
	}
	facts = append(facts, factPrefix(key, textKind)+textBytes(v.text()))
	dateKind := byte(factDate)
	if n, ok := parseNumber(v.written); ok {
		facts = append(facts, factPrefix(key, factNumber)+string(n))
		dateKind = factNumericDate
	}
	if date, ok := parseDate(v.written); ok {
		facts = append(facts, factPrefix(key, dateKind)+dateBytes(date.start))
	}
	return facts
}
