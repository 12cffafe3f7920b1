package find

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// Below rewrites the globs for a walk that starts at a subfolder, so that it takes the same files there as a walk of
// the root. For example, "docs/old/*.md" becomes "/old/*.md" below "docs". The subfolder is given with forward slashes.
// Since it has been asked for, a glob that would exclude all of it is dropped.
func (o Options) Below(folder string) Options {
	var includesAll bool
	o.Include, includesAll = rebase(o.Include, folder)
	if includesAll {
		// The other globs stay, because they may ask for hidden names, which "**" does not.
		o.Include = append(o.Include, "**")
	}
	o.Exclude, _ = rebase(o.Exclude, folder)
	return o
}

// Excludes reports whether an Exclude glob matches a subfolder, given with forward slashes, or a folder above it.
func (o Options) Excludes(folder string) bool {
	_, all := rebase(o.Exclude, folder)
	return all
}

// Lift rewrites the globs of a subfolder, given with forward slashes, for a walk that starts above it.
func Lift(written []string, folder string) (lifted []string) {
	prefix := "/" + wildcard.ReplaceAllString(folder, "[$0]") + "/"
	parsed, _ := parseGlobs(written) // The globs were checked before they were stored.
	for _, g := range parsed {
		pattern := prefix + g.pattern
		if g.dirOnly {
			pattern += "/"
		}
		lifted = append(lifted, pattern)
	}
	return lifted
}

// wildcard matches the characters of a name that a glob would not take literally.
var wildcard = regexp.MustCompile(`[*?[{}]`)

// rebase returns what is left of the globs inside a folder, and whether one of them matches the folder itself or one
// above it.
func rebase(written []string, folder string) (rest []string, all bool) {
	names := strings.Split(norm.NFC.String(folder), "/")
	parsed, _ := parseGlobs(written) // The globs were checked before they were stored.
	for _, g := range parsed {
		for _, parts := range alternatives(g.pattern) {
			tails, matchesFolder := descend(parts, names)
			all = all || matchesFolder
			for _, tail := range tails {
				pattern := "/" + strings.Join(tail, "/")
				if g.dirOnly {
					pattern += "/"
				}
				rest = append(rest, pattern)
			}
		}
	}
	slices.Sort(rest)
	return slices.Compact(rest), all
}

// descend matches a pattern against the names that lead to a folder. It returns each way in which the pattern can go on
// inside the folder, and whether the pattern matched the folder or one above it.
func descend(parts, names []string) (tails [][]string, matchesFolder bool) {
	tails = [][]string{parts}
	for _, name := range names {
		var next [][]string
		for _, tail := range tails {
			next = append(next, consume(tail, name)...)
		}
		matchesFolder = matchesFolder || slices.ContainsFunc(next, matchesEverything)
		tails = slices.DeleteFunc(next, matchesEverything)
	}
	return tails, matchesFolder
}

// matchesEverything reports whether the rest of a pattern is empty, or has nothing but "**".
func matchesEverything(parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return part != "**" })
}

// consume returns each way in which a pattern goes on after a folder's name.
func consume(parts []string, name string) [][]string {
	switch {
	case len(parts) == 0:
	case parts[0] == "**":
		return append(consume(parts[1:], name), parts)
	case doublestar.MatchUnvalidated(parts[0], name):
		return [][]string{parts[1:]}
	}
	return nil
}

var innermostBraces = regexp.MustCompile(`\{[^{}]*\}`)

// alternatives splits a pattern at its slashes. Braces that hold a slash, as in "{a/b,c}", are expanded first.
func alternatives(pattern string) (all [][]string) {
	parts := strings.Split(pattern, "/")
	at := innermostBraces.FindStringIndex(pattern)
	isMalformed := func(part string) bool { return !doublestar.ValidatePattern(part) }
	if at == nil || !slices.ContainsFunc(parts, isMalformed) {
		return [][]string{parts}
	}
	for choice := range strings.SplitSeq(pattern[at[0]+1:at[1]-1], ",") {
		all = append(all, alternatives(pattern[:at[0]]+choice+pattern[at[1]:])...)
	}
	return all
}
