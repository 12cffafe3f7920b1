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

// CheckGlobs returns an error for the first glob that [Walk] would reject.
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
			return nil, fmt.Errorf(`glob %q starts with "!"; exclude the rest of it instead, or write \! for a name that does`, written)
		case pattern == ".." || strings.HasPrefix(pattern, "../"):
			return nil, fmt.Errorf("glob %q leaves the folder being indexed; write it relative to that folder", written)
		}
		out = append(out, glob{pattern, strings.Split(pattern, "/"), dirOnly})
	}
	return out, nil
}

func (g glob) match(rel string, dir bool) bool {
	if !dir && (g.dirOnly || strings.HasSuffix(g.pattern, "/**") && !g.match(path.Dir(rel), true)) {
		return false // doublestar lets "a/**" match a file called a
	}
	return doublestar.MatchUnvalidated(g.pattern, rel)
}

func (gs globs) match(rel string, dir bool) bool {
	return slices.ContainsFunc(gs, func(g glob) bool { return g.match(rel, dir) })
}

// name reports whether a glob picks out a file by its literal name.
func (gs globs) name(rel string) bool {
	return slices.ContainsFunc(gs, func(g glob) bool {
		return isLiteral(g.parts[len(g.parts)-1]) && g.match(rel, false)
	})
}

// spell reports whether a glob asks for the last name of a path in so many
// words: "node_modules/x/*.md" does for node_modules and ".env*" for .env.local,
// but "**/*.md" does for neither .cache nor .draft.md.
func (gs globs) spell(rel string) bool {
	name := path.Base(rel)
	for _, g := range gs {
		for i, part := range g.parts {
			explicit := isLiteral(part) || name[0] == '.' && (strings.HasPrefix(part, ".") || strings.HasPrefix(part, "{."))
			// "*.lock" asks for lock files, but "*.json" does not ask for package-lock.json.
			explicit = explicit || name[0] != '.' && reasonByName(part) != ""
			if explicit && doublestar.MatchUnvalidated(strings.Join(g.parts[:i+1], "/"), rel) {
				return true
			}
		}
	}
	return false
}

// reachInto reports whether a glob might match something below a folder.
func (gs globs) reachInto(rel string) bool {
	return slices.ContainsFunc(gs, func(g glob) bool {
		for i, name := range strings.Split(rel, "/") {
			if i == len(g.parts) {
				return false
			}
			// Braces may hold slashes, so the parts after one mean nothing.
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
