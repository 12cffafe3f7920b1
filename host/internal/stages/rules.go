package stages

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/sdk"
)

// Rules give files to plugins by their names, as [[chunkers]] and [[transformers]] do.
type Rules []Rule

// A Rule is a plugin, for the files that match a glob. Without one it is for all.
type Rule struct {
	*Stage
	Glob string
}

// Rules returns the rules in one list of a configuration. A plugin that is not trusted fails only when it is called.
func (r *Registry) Rules(kind sdk.Kind, list []config.Stage) (Rules, error) {
	var rules Rules
	for _, choice := range list {
		stage, err := r.ResolveDeferred(kind, choice)
		if err != nil {
			return nil, err
		}
		rules = append(rules, Rule{Stage: stage, Glob: choice.String(config.KeyMatch)})
	}
	return rules, nil
}

// Matches reports whether the rule is for a document that has any of some names. Case is ignored.
func (r Rule) Matches(names ...string) bool {
	fits := func(name string) bool { return matchesLowered(strings.ToLower(r.Glob), strings.ToLower(name)) }
	return r.Glob == "" || slices.ContainsFunc(names, fits)
}

// ID differs between rules that could give different output.
func (r Rule) ID() string { return Fingerprint(r.Fingerprint, r.Glob) }

// Fingerprint identifies the rules in their order. It is empty if there are none.
func (rules Rules) Fingerprint() string {
	var ids []string
	for _, rule := range rules {
		ids = append(ids, rule.ID())
	}
	return strings.Join(ids, " ")
}

// matchesLowered takes a glob and a source in lower case. A glob without a slash is for the file's name.
func matchesLowered(glob, source string) bool {
	if !strings.Contains(glob, "/") {
		source = path.Base(source)
	}
	return doublestar.MatchUnvalidated(glob, source)
}
