package stages

import (
	"path"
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

// Rules returns those of a list in a configuration. A plugin that is not trusted fails only when it is called.
func (r *Registry) Rules(kind sdk.Kind, list []config.Stage) (Rules, error) {
	var rules Rules
	for _, choice := range list {
		stage, err := r.Hold(kind, choice)
		if err != nil {
			return nil, err
		}
		rules = append(rules, Rule{Stage: stage, Glob: choice.String(config.KeyMatch)})
	}
	return rules, nil
}

// Matches reports whether the rule is for a source. Case is ignored.
func (r Rule) Matches(source string) bool {
	return r.Glob == "" || matchesLowered(strings.ToLower(r.Glob), strings.ToLower(source))
}

// matchesLowered takes a glob and a source in lower case. A glob without a slash is for the file's name.
func matchesLowered(glob, source string) bool {
	if !strings.Contains(glob, "/") {
		source = path.Base(source)
	}
	return doublestar.MatchUnvalidated(glob, source)
}
