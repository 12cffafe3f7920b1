package stages

import (
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// SourceName returns the name of the source that takes a scheme, or "". An installed one comes before a stock one.
func (r *Registry) SourceName(scheme string) string {
	for _, m := range r.modules {
		for _, source := range m.Description.Sources {
			if slices.Contains(source.Schemes, scheme) {
				return source.Name
			}
		}
	}
	return ""
}

// Source returns the source that takes a scheme, if the user trusts it.
func (r *Registry) Source(c config.Config, scheme string) (*Stage, error) {
	name := r.SourceName(scheme)
	if name == "" {
		return nil, fault.Invalid("Install one with anole plugin install. "+r.knownSchemes(),
			"no source takes addresses that start with %s:", scheme)
	}
	choice, _ := config.Defaults(c.Sources, name)
	return r.Resolve(sdk.KindSource, choice)
}

func (r *Registry) knownSchemes() string {
	var schemes []string
	for _, m := range r.modules {
		for _, source := range m.Description.Sources {
			schemes = append(schemes, source.Schemes...)
		}
	}
	slices.Sort(schemes)
	return "The schemes now are: " + strings.Join(slices.Compact(schemes), ", ") + "."
}

// FetchesThroughHost reports whether a source is known to reach the network only through the host. That is true of
// sandboxed sources and of the stock ones.
func (s *Stage) FetchesThroughHost() bool { return !s.Process || s.module.Installed == nil }
