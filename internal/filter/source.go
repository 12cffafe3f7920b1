package filter

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/anole/anole/internal/userpath"
)

// SourcePattern matches a document's source. The pattern is always tried literally, so "notes [old].md" finds itself
// and a malformed glob is not an error.
type SourcePattern struct {
	// Text is the pattern. If it is empty, every source matches.
	Text string
	// Folder is Text with one slash at its end. Every source that starts with it matches.
	Folder string
	// IsGlob says that Text is also tried as a glob.
	IsGlob bool
	// IsBare says that the pattern has no slash, so that it is also tried on the last element of a source.
	IsBare bool
}

func compileSource(pattern string) *SourcePattern {
	pattern = userpath.AsTyped(pattern)
	bare := !strings.Contains(pattern, "/")
	pattern = strings.TrimPrefix(pattern, "./")
	if pattern == "." {
		pattern = ""
	}
	return &SourcePattern{
		Text:   pattern,
		Folder: strings.TrimRight(pattern, "/") + "/",
		IsGlob: strings.ContainsAny(pattern, `*?[{\`) && doublestar.ValidatePattern(pattern),
		IsBare: bare,
	}
}

func (s *SourcePattern) match(name string) bool {
	if s.Text == "" {
		return true
	}
	name = userpath.AsTyped(name)
	return strings.HasPrefix(name, s.Folder) || s.matchWhole(name) || s.IsBare && s.matchWhole(path.Base(name))
}

func (s *SourcePattern) matchWhole(name string) bool {
	return name == s.Text || s.IsGlob && doublestar.MatchUnvalidated(s.Text, name)
}
