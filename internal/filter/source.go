package filter

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/anole/anole/internal/userpath"
)

// source matches a document's source. The pattern is always tried literally, so
// "notes [old].md" finds itself and a malformed glob is not an error.
type source struct {
	pattern string
	// folder is the pattern with one slash at its end.
	folder string
	glob   bool
	// bare is set if the pattern has no slash, and so may be a name at any depth.
	bare bool
}

func compileSource(pattern string) source {
	pattern = userpath.AsTyped(pattern)
	bare := !strings.Contains(pattern, "/")
	pattern = strings.TrimPrefix(pattern, "./")
	if pattern == "." {
		pattern = ""
	}
	return source{
		pattern: pattern,
		folder:  strings.TrimRight(pattern, "/") + "/",
		glob:    strings.ContainsAny(pattern, `*?[{\`) && doublestar.ValidatePattern(pattern),
		bare:    bare,
	}
}

func (s source) match(name string) bool {
	if s.pattern == "" {
		return true
	}
	name = userpath.AsTyped(name)
	return strings.HasPrefix(name, s.folder) || s.matchWhole(name) || s.bare && s.matchWhole(path.Base(name))
}

func (s source) matchWhole(name string) bool {
	return name == s.pattern || s.glob && doublestar.MatchUnvalidated(s.pattern, name)
}
