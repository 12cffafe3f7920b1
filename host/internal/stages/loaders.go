package stages

import (
	"strings"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/sdk"
)

// Loaders chooses the loader for each file.
type Loaders []loaderRule

type loaderRule struct {
	globs []string
	*Stage
	// off is why the database's mode leaves out the files that it reads, or "".
	off string
}

// Loaders returns a database's own rules, followed by those that the installed
// and then the stock loaders declare.
func (r *Registry) Loaders(c config.Config) (Loaders, error) {
	var rules Loaders
	add := func(choice config.Stage, globs ...string) error {
		s, err := r.Hold(sdk.KindLoader, choice)
		rule := loaderRule{Stage: s}
		for _, glob := range globs {
			rule.globs = append(rule.globs, strings.ToLower(glob))
		}
		rules = append(rules, rule)
		return err
	}
	for _, choice := range c.Loaders {
		if glob := choice.String(config.KeyMatch); glob != "" {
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
	return rules, nil
}

// For returns the first loader that matches a source, or nil.
func (l Loaders) For(source string) *Stage {
	loader, _ := l.Match(source)
	return loader
}

// Match is [Loaders.For], and also says why a loader that would match is turned off.
func (l Loaders) Match(source string) (loader *Stage, off string) {
	source = strings.ToLower(source)
	for _, rule := range l {
		for _, glob := range rule.globs {
			if !matchesLowered(glob, source) {
				continue
			}
			if rule.off == "" {
				return rule.Stage, ""
			}
			off = rule.off
		}
	}
	return nil, off
}

// Fingerprint identifies the loaders, and the files that each takes.
func (l Loaders) Fingerprint() string {
	var all []any
	for _, rule := range l {
		all = append(all, rule.globs, rule.Fingerprint, rule.off)
	}
	return Fingerprint(all...)
}
