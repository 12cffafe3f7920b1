// Package filter decides which documents a [corpus.Filter] admits. [Compile] checks a filter, and [Matcher.Match]
// applies it to one document. [Parse] and [FromJSON] read conditions as users write them.
//
// A cluster cannot call Match, so facts.go, ranges.go and regexp.go put the same rules in terms that it can search
// for. The tests hold the two forms to the same answers.
package filter

import (
	"fmt"
	"strings"

	"github.com/anole/anole/internal/corpus"
)

// Matcher is a compiled filter. It is safe for concurrent use.
type Matcher struct {
	source source
	// excluded is nil if no source is left out.
	excluded    *source
	contentType string
	// dates is nil if the filter has neither After nor Before.
	dates      *period
	conditions allOf
}

// Compile checks a filter. Its errors are the caller's mistakes, in words that
// can be shown to a user.
func Compile(f corpus.Filter) (*Matcher, error) {
	dates, err := compileDates(f.After, f.Before)
	if err != nil {
		return nil, err
	}
	conditions, err := compileConditions(f.Conditions, 0)
	if err != nil {
		return nil, err
	}
	comparisons := countComparisons(f.Conditions)
	if comparisons > maxComparisons {
		return nil, fmt.Errorf("a filter has %d comparisons; use at most %d", comparisons, maxComparisons)
	}
	m := &Matcher{source: compileSource(f.Source), contentType: f.ContentType, dates: dates, conditions: conditions}
	if f.ExcludeSource != "" {
		excluded := compileSource(f.ExcludeSource)
		m.excluded = &excluded
	}
	return m, nil
}

// Match reports whether the filter admits a document.
func (m *Matcher) Match(a corpus.Attributes) bool {
	switch {
	case m.contentType != "" && !strings.EqualFold(m.contentType, a.ContentType):
		return false
	case !m.source.match(a.Source):
		return false
	case m.excluded != nil && m.excluded.match(a.Source):
		return false
	case m.dates != nil && !m.dates.contains(DateOf(a)):
		return false
	}
	return m.conditions.match(a)
}

// AdmitsAll reports whether the filter is empty.
func (m *Matcher) AdmitsAll() bool {
	return m.source.pattern == "" && m.excluded == nil && m.contentType == "" && !m.NeedsFacts()
}

// NeedsFacts reports whether the filter has any [Matcher.Tests].
func (m *Matcher) NeedsFacts() bool { return m.dates != nil || len(m.conditions) > 0 }

// NeedsMetadata reports whether Match looks at metadata, which is the costly part
// of the attributes to decode.
func (m *Matcher) NeedsMetadata() bool { return m.dates != nil || m.conditions.needsMetadata() }
