package stages

import (
	"fmt"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/sdk"
)

// Loaders chooses the loader for each file.
type Loaders []loaderRule

type loaderRule struct {
	globs []string
	*Stage
	// off is why the database's settings leave out the files that it reads, or "".
	off string
	// isChosen is set for a rule from the database's settings, as opposed to one that the loader declares.
	isChosen bool
	// isFallback is set if another loader leaves its incomplete pages to this one.
	isFallback bool
}

// Loaders returns a database's own rules, followed by those that the installed
// and then the stock loaders declare.
func (r *Registry) Loaders(c config.Config) (Loaders, error) {
	var rules Loaders
	add := func(choice config.Stage, globs ...string) error {
		s, err := r.ResolveDeferred(sdk.KindLoader, choice)
		rule := loaderRule{Stage: s, isChosen: choice.String(config.KeyMatch) != ""}
		if choice[config.KeyEnabled] == false {
			rule.off = fmt.Sprintf("the loader %s is turned off by loaders.%[1]s.enabled", choice.Plugin())
		}
		for _, glob := range globs {
			rule.globs = append(rule.globs, strings.ToLower(glob))
		}
		rules = append(rules, rule)
		return err
	}
	for _, choice := range c.Loaders {
		glob := choice.String(config.KeyMatch)
		if glob != "" {
			if err := add(choice, glob); err != nil {
				return nil, err
			}
		}
	}
	for _, m := range r.modules {
		for _, loader := range m.Description.Loaders {
			choice, _ := config.Defaults(c.Loaders, loader.Name)
			if err := add(choice, loader.Match...); err != nil {
				return nil, err
			}
			if m.Installed == nil && loader.Name == config.PictureLoader && c.Mode != config.Multimodal {
				rules[len(rules)-1].off = "a picture; --mode multimodal includes pictures"
			}
		}
	}
	for i := range rules {
		isLeftTo := func(other loaderRule) bool { return other.Fallback == rules[i].Name }
		rules[i].isFallback = slices.ContainsFunc(rules, isLeftTo)
	}
	return rules, nil
}

// For returns the first loader that matches a source, or nil.
func (l Loaders) For(source string) *Stage {
	loader, _ := l.Match(source)
	return loader
}

// Match is [Loaders.For], and also says why a loader that would match is turned off.
// A fallback is slow, so it only gets the files that no other loader matches.
func (l Loaders) Match(source string) (loader *Stage, off string) {
	source = strings.ToLower(source)
	for _, rule := range l {
		switch {
		case !rule.matches(source):
		case rule.off != "":
			off = rule.off
		case !rule.isFallback:
			return rule.Stage, ""
		case loader == nil:
			loader = rule.Stage
		}
	}
	if loader != nil {
		return loader, ""
	}
	return nil, off
}

// matches takes a source in lower case.
func (r loaderRule) matches(source string) bool {
	return slices.ContainsFunc(r.globs, func(glob string) bool { return matchesLowered(glob, source) })
}

// Fallback is the loader to which another leaves the incomplete pages of a file.
type Fallback struct {
	*Stage
	// Off is why it may not be called, or "". Stage is then nil if there is no such loader.
	Off string
	// IsChosen says that one of the database's own rules gives it the file.
	IsChosen bool
}

// Fallback returns the loader with a name, with the settings of its first rule for a source, or else its usual ones.
func (l Loaders) Fallback(name, source string) Fallback {
	source = strings.ToLower(source)
	for _, rule := range l {
		if rule.Name == name && (!rule.isChosen || rule.matches(source)) {
			return Fallback{Stage: rule.Stage, Off: rule.off, IsChosen: rule.isChosen}
		}
	}
	return Fallback{Off: "the loader " + name + " is not installed"}
}

// Fallbacks returns each loader that is another's fallback, once for each of its different settings.
func (l Loaders) Fallbacks() (all []Fallback) {
	for _, rule := range l {
		isSame := func(other Fallback) bool { return other.Fingerprint == rule.Fingerprint && other.Off == rule.off }
		if rule.isFallback && !slices.ContainsFunc(all, isSame) {
			all = append(all, Fallback{Stage: rule.Stage, Off: rule.off, IsChosen: rule.isChosen})
		}
	}
	return all
}

// Fingerprint identifies the loaders, and the files that each takes.
func (l Loaders) Fingerprint() string {
	var all []any
	for _, rule := range l {
		// Each record says what a fallback has done for it, so a change to one need not touch other files.
		if !rule.isFallback {
			all = append(all, rule.globs, rule.Fingerprint, rule.off)
		}
	}
	return Fingerprint(all...)
}
