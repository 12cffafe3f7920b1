package stages

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// Schemes returns the name of the source that takes each scheme. An installed source comes before a stock one.
func (r *Registry) Schemes() map[string]string {
	names := map[string]string{}
	for _, m := range r.modules {
		for _, source := range m.Description.Sources {
			for _, scheme := range source.Schemes {
				names[scheme] = cmp.Or(names[scheme], source.Name)
			}
		}
	}
	return names
}

// Source returns the source that takes a scheme, if the user trusts it.
func (r *Registry) Source(c config.Config, scheme string) (*Stage, error) {
	name := r.Schemes()[scheme]
	if name == "" {
		known := strings.Join(slices.Sorted(maps.Keys(r.Schemes())), ", ")
		return nil, fault.Invalid("Install one with anole plugin install. The schemes now are: "+known+".",
			"no source takes addresses that start with %s:", scheme)
	}
	choice, _ := config.Defaults(c.Sources, name)
	return r.Resolve(sdk.KindSource, choice)
}

// FetchesThroughHost reports whether a source is known to reach the network only through the host. That is true of
// sandboxed sources and of the stock ones.
func (s *Stage) FetchesThroughHost() bool { return !s.Process || s.module.Installed == nil }
