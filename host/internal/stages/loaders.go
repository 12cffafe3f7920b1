package stages

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/supervisor"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

// Loaders chooses the loader for each file.
type Loaders []LoaderRule

// A LoaderRule gives the files that match some globs to a loader.
type LoaderRule struct {
	globs []string
	*Stage
	// Off is why the loader may not be called, or "". If there is no such loader, Stage is nil too.
	Off string
	// IsChosen is set for a rule from the database's settings, as opposed to one that the loader declares.
	IsChosen bool
	// isFallback is set if another loader leaves its incomplete pages to this one.
	isFallback bool
}

// Loaders returns a database's own rules, followed by those that the installed
// and then the stock loaders declare.
func (r *Registry) Loaders(c config.Config) (Loaders, error) {
	var rules Loaders
	add := func(choice config.Stage, globs ...string) error {
		s, err := r.ResolveDeferred(sdk.KindLoader, choice)
		rule := LoaderRule{Stage: s, IsChosen: choice.String(config.KeyMatch) != ""}
		if choice[config.KeyEnabled] == false {
			rule.Off = fmt.Sprintf("the loader %s is turned off by loaders.%[1]s.enabled", choice.Plugin())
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
				rules[len(rules)-1].Off = "a picture; --mode multimodal includes pictures"
			}
		}
	}
	for i := range rules {
		isLeftTo := func(other LoaderRule) bool { return other.Fallback == rules[i].Name }
		rules[i].isFallback = slices.ContainsFunc(rules, isLeftTo)
	}
	return rules, nil
}

// LoadOne sends a single file to a loader. A failure of the whole call becomes that file's.
func (r *Registry) LoadOne(ctx context.Context, loader supervisor.Plugin, file sdk.File) wire.Loaded {
	results, err := r.Load(ctx, loader, []sdk.File{file})
	if err != nil {
		return wire.Loaded{Err: err}
	}
	return results[0]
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
		case rule.Off != "":
			off = rule.Off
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
func (r LoaderRule) matches(source string) bool {
	return slices.ContainsFunc(r.globs, func(glob string) bool { return matchesLowered(glob, source) })
}

// Fallback returns the loader to which another leaves the pages that it cannot read, such as OCR for scans. The loader
// is given by name. It gets the settings of its first rule that matches the source, or else its usual ones.
func (l Loaders) Fallback(name, source string) LoaderRule {
	source = strings.ToLower(source)
	for _, rule := range l {
		if rule.Name == name && (!rule.IsChosen || rule.matches(source)) {
			return rule
		}
	}
	return LoaderRule{Off: "the loader " + name + " is not installed"}
}

// Fallbacks returns each loader that is another's fallback, once for each of its different settings.
func (l Loaders) Fallbacks() (all []LoaderRule) {
	for _, rule := range l {
		isSame := func(other LoaderRule) bool { return other.Fingerprint == rule.Fingerprint && other.Off == rule.Off }
		if rule.isFallback && !slices.ContainsFunc(all, isSame) {
			all = append(all, rule)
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
			all = append(all, rule.globs, rule.Fingerprint, rule.Off)
		}
	}
	return Fingerprint(all...)
}
