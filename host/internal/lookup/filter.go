package lookup

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/filter"
	"github.com/anole/anole/internal/userpath"
)

// sourceFilter lets a filter name a source by its full path too, or by one from the working folder.
func sourceFilter(policy *access.Policy, source string) string {
	first, _, _ := strings.Cut(filepath.ToSlash(source), "/")
	path := userpath.Expand(source)
	if !filepath.IsAbs(path) && !startsHere(policy, first) {
		return source
	}
	source = policy.Home.Source(userpath.Real(path))
	if source == "." {
		return ""
	}
	return source
}

// startsHere reports whether a source with this first element is a path from the working folder. That is always so
// for "..". If the working folder lies among the sources, it is also so for ".", and for a folder that exists in the
// working folder but not at the top of the sources.
func startsHere(policy *access.Policy, first string) bool {
	switch {
	case policy.IsAssistant() || first == "":
		return false
	case first == "..":
		return true
	}
	here := first == "." || userpath.IsFolder(first) && !userpath.Exists(policy.Home.Path(first))
	return here && userpath.Within(policy.Home.Base(), userpath.Real("."))
}

// CheckFilter refuses a filter that no database could apply.
func CheckFilter(f corpus.Filter) error {
	_, err := filter.Compile(f)
	_, isExplained := errors.AsType[*fault.Error](err)
	if err != nil && !isExplained {
		return fault.Invalid(`A source is a file, a folder or a glob such as "docs/**"; a date is written 2025-03-31; `+
			`a filter is KEY=VALUE, or uses !=, >, >=, < or <=.`, "%w", err)
	}
	return err
}
