// Package filter decides which documents a [corpus.Filter] admits.
package filter

import (
	"slices"
	"strings"

	"github.com/anole/anole/internal/corpus"
)

// Matcher is a compiled filter. It is safe for concurrent use.
type Matcher struct {
	source      source
	contentType string
	conditions  []condition
}

// Compile checks a filter. Its errors are the caller's mistakes, in words that
// can be shown to a user.
func Compile(f corpus.Filter) (*Matcher, error) {
	m := &Matcher{source: compileSource(f.Source), contentType: f.ContentType}
	for _, c := range f.Conditions {
		compiled, err := compileCondition(c)
		if err != nil {
			return nil, err
		}
		m.conditions = append(m.conditions, compiled)
	}
	return m, nil
}

// Match reports whether the filter admits a document.
func (m *Matcher) Match(a corpus.Attributes) bool {
	if m.contentType != "" && !strings.EqualFold(m.contentType, a.ContentType) {
		return false
	}
	return m.source.match(a.Source) &&
		!slices.ContainsFunc(m.conditions, func(c condition) bool { return !c.match(a) })
}

// AdmitsAll reports whether the filter is empty.
func (m *Matcher) AdmitsAll() bool {
	return m.source.pattern == "" && m.contentType == "" && len(m.conditions) == 0
}

// NeedsMetadata reports whether Match looks at metadata, which is the dear part
// of the attributes to decode.
func (m *Matcher) NeedsMetadata() bool {
	return slices.ContainsFunc(m.conditions, func(c condition) bool { return c.key != modifiedKey })
}
