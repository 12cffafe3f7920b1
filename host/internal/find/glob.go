package find

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// A glob is one of a user's Include or Exclude patterns.
type glob struct {
	pattern string   // matches a whole path from the root
	parts   []string // pattern, divided at slashes
	dirOnly bool
}

type globs []glob

// CheckGlobs returns an error for the first glob that a walk could not use.
func CheckGlobs(globs []string) error {
	_, err := parseGlobs(globs)
	return err
}

func parseGlobs(patterns []string) (globs, error) {
	var out globs
	for _, written := range patterns {
		pattern, dirOnly := strings.CutSuffix(filepath.ToSlash(norm.NFC.String(written)), "/")
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(path.Clean(pattern), "/")
		switch {
		case written == "":
			return nil, errors.New(`a glob is empty; write one such as "*.md" or "docs/**"`)
		case !doublestar.ValidatePattern(pattern):
			return nil, fmt.Errorf(`glob %q is malformed; close each [ and {, or put \ before it`, written)
		case strings.HasPrefix(written, "!"):
			return nil, fmt.Errorf(
				`glob %q starts with "!"; exclude the rest of it instead, or write \! for a name that does`, written)
		case pattern == ".." || strings.HasPrefix(pattern, "../"):
			return nil, fmt.Errorf("glob %q leaves the folder being indexed; write it relative to that folder", written)
		}
		out = append(out, glob{pattern, strings.Split(pattern, "/"), dirOnly})
	}
	return out, nil
}

func (g glob) match(rel string, dir bool) bool {
	if !dir && g.dirOnly {
		return false
	}
	// Doublestar lets "a/**" match a file called "a", but only the files in a folder "a" should match.
	if !dir && strings.HasSuffix(g.pattern, "/**") && !g.match(path.Dir(rel), true) {
		return false
	}
	return doublestar.MatchUnvalidated(g.pattern, rel)
}

func (gs globs) match(rel string, dir bool) bool {
	return slices.ContainsFunc(gs, func(g glob) bool { return g.match(rel, dir) })
}

// namesFile reports whether a glob picks out a file by its literal name.
func (gs globs) namesFile(rel string) bool {
	return slices.ContainsFunc(gs, func(g glob) bool {
		return isLiteral(g.parts[len(g.parts)-1]) && g.match(rel, false)
	})
}

// asksFor reports whether a glob asks explicitly for the last name of a path, which then overrides the default rules.
// "node_modules/x/*.md" asks for node_modules, and ".env*" for .env.local, but "**/*.md" asks for neither .cache nor
// .draft.md.
func (gs globs) asksFor(rel string) bool {
	name := path.Base(rel)
	for _, g := range gs {
		for i, part := range g.parts {
			if isExplicit(part, name) && doublestar.MatchUnvalidated(strings.Join(g.parts[:i+1], "/"), rel) {
				return true
			}
		}
	}
	return false
}

// isExplicit reports whether one part of a glob is specific enough to ask for a name that is skipped by default.
func isExplicit(part, name string) bool {
	if isLiteral(part) {
		return true
	}
	if name[0] == '.' {
		return strings.HasPrefix(part, ".") || strings.HasPrefix(part, "{.")
	}
	// "*.lock" asks for lock files, but "*.json" does not ask for package-lock.json.
	return reasonByName(part) != ""
}

// mayMatchBelow reports whether a glob might match something below a folder.
func (gs globs) mayMatchBelow(rel string) bool {
	return slices.ContainsFunc(gs, func(g glob) bool {
		for i, name := range strings.Split(rel, "/") {
			if i == len(g.parts) {
				return false
			}
			// Anything may lie below "**". Braces may hold slashes, so the parts after them cannot be compared either.
			if g.parts[i] == "**" || strings.Contains(g.parts[i], "{") {
				return true
			}
			if !doublestar.MatchUnvalidated(g.parts[i], name) {
				return false
			}
		}
		return true
	})
}

// isLiteral reports whether a pattern spells out the names that it matches.
func isLiteral(pattern string) bool { return !strings.ContainsAny(pattern, "*?[") }
