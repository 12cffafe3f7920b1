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
	// A document's source must match Source. It must not match Excluded, which is nil if no source is left out.
	Source, Excluded *SourcePattern
	// ContentType is empty if any will do.
	ContentType string
	// NeedsMetadata says that Match looks at metadata, which is the costly part of the attributes to decode.
	NeedsMetadata bool

	// dates is nil if the filter has neither After nor Before.
	dates      *period
	conditions allOf
	// comparisons counts those in the conditions, at any depth.
	comparisons int
	// filter is what the matcher was compiled from.
	filter corpus.Filter
}

// Compile checks a filter. Its errors are the caller's mistakes, in words that
// can be shown to a user.
func Compile(f corpus.Filter) (*Matcher, error) {
	dates, err := compileDates(f.After, f.Before)
	if err != nil {
		return nil, err
	}
	m := &Matcher{
		Source:        compileSource(f.Source),
		ContentType:   f.ContentType,
		NeedsMetadata: dates != nil,
		dates:         dates,
		filter:        f,
	}
	m.conditions, err = m.compileConditions(f.Conditions, 0)
	if err != nil {
		return nil, err
	}
	if m.comparisons > maxComparisons {
		return nil, fmt.Errorf("a filter has %d comparisons; use at most %d", m.comparisons, maxComparisons)
	}
	if f.ExcludeSource != "" {
		m.Excluded = compileSource(f.ExcludeSource)
	}
	return m, nil
}

// Match reports whether the filter admits a document.
func (m *Matcher) Match(a corpus.Attributes) bool {
	switch {
	case m.ContentType != "" && !strings.EqualFold(m.ContentType, a.ContentType):
		return false
	case !m.Source.match(a.Source):
		return false
	case m.Excluded != nil && m.Excluded.match(a.Source):
		return false
	case m.dates != nil && !m.dates.contains(DateOf(a)):
		return false
	}
	return m.conditions.match(a)
}

// AdmitsAll reports whether the filter is empty.
func (m *Matcher) AdmitsAll() bool {
	return m.Source.Text == "" && m.Excluded == nil && m.ContentType == "" && !m.NeedsFacts()
}

// NeedsFacts reports whether the filter has any [Matcher.Tests].
func (m *Matcher) NeedsFacts() bool { return m.dates != nil || len(m.conditions) > 0 }
