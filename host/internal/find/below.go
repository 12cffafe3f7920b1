package find

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// Below returns the options with which a walk of a subfolder, given with forward
// slashes, takes what a walk of the root takes there. The subfolder has been
// asked for, so a glob that excludes all of it has no say.
func (o Options) Below(folder string) Options {
	var all bool
	if o.Include, all = rebase(o.Include, folder); all {
		// The other globs may spell out hidden names.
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
	parsed, _ := parseGlobs(written) // they were checked before they were stored
	for _, g := range parsed {
		pattern := prefix + g.pattern
		if g.dirOnly {
			pattern += "/"
		}
		lifted = append(lifted, pattern)
	}
	return lifted
}

// wildcard fits the characters of a name that a glob would not take literally.
var wildcard = regexp.MustCompile(`[*?[{}]`)

// rebase returns what is left of the globs inside a folder, and whether one of
// them matches the folder itself or one above it.
func rebase(written []string, folder string) (rest []string, all bool) {
	parsed, _ := parseGlobs(written) // they were checked before they were stored
	for _, g := range parsed {
		for _, tail := range alternatives(g.pattern) {
			tails := [][]string{tail}
			for name := range strings.SplitSeq(norm.NFC.String(folder), "/") {
				var next [][]string
				for _, parts := range tails {
					next = append(next, consume(parts, name)...)
				}
				tails = slices.DeleteFunc(next, func(parts []string) bool {
					whole := !slices.ContainsFunc(parts, func(part string) bool { return part != "**" })
					all = all || whole
					return whole
				})
			}
			for _, parts := range tails {
				pattern := "/" + strings.Join(parts, "/")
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

// alternatives divides a pattern at its slashes, after writing out any braces that hold one.
func alternatives(pattern string) (all [][]string) {
	parts := strings.Split(pattern, "/")
	at := innermostBraces.FindStringIndex(pattern)
	if at == nil || !slices.ContainsFunc(parts, func(part string) bool { return !doublestar.ValidatePattern(part) }) {
		return [][]string{parts}
	}
	for choice := range strings.SplitSeq(pattern[at[0]+1:at[1]-1], ",") {
		all = append(all, alternatives(pattern[:at[0]]+choice+pattern[at[1]:])...)
	}
	return all
}
