package stages

import (
	"fmt"
	"maps"
	"slices"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// Resolve returns the stage that a configuration chooses, if the user trusts it.
func (r *Registry) Resolve(kind sdk.Kind, choice config.Stage) (*Stage, error) {
	s, err := r.ResolveDeferred(kind, choice)
	if err != nil {
		return nil, err
	}
	if s.Refusal != nil {
		return nil, s.Refusal
	}
	return s, nil
}

// ResolveDeferred is like [Registry.Resolve], for a stage that may turn out not to be needed. It returns a stage that
// is not trusted too, and only calls to that stage fail.
func (r *Registry) ResolveDeferred(kind sdk.Kind, choice config.Stage) (*Stage, error) {
	s, err := r.build(kind, choice)
	if err != nil {
		return nil, err
	}
	const remedy = "If you want it, run anole trust."
	claims := s.claims()
	if !s.module.Claim.IsZero() {
		claims[""] = s.module.Claim
	}
	for _, key := range slices.Sorted(maps.Keys(claims)) {
		if r.trust.Has(claims[key]) {
			continue
		}
		cause := fmt.Sprintf("this database asks for %s, which you did not choose on this machine", claims[key])
		if key != config.KeyRuntime {
			s.Refusal = fault.Fix(fault.New(fault.NotTrusted, "%s", cause), remedy)
			break
		}
		s.Process = false
		s.Warning = cause + ", so it runs in the sandbox. " + remedy
	}
	return s, nil
}

// Claims lists all that a configuration and the installed modules need trust for.
func (r *Registry) Claims(c config.Config) (claims []access.Claim) {
	for _, m := range r.modules {
		if !m.Claim.IsZero() {
			claims = append(claims, m.Claim)
		}
	}
	for _, choice := range c.Choices() {
		s, err := r.build(choice.Kind, choice.Stage)
		if err != nil {
			continue // A choice that cannot be built runs nothing.
		}
		byKey := s.claims()
		for _, key := range slices.Sorted(maps.Keys(byKey)) {
			claims = append(claims, byKey[key])
		}
	}
	return claims
}

// claims returns, by key, the settings that need the user's trust, because they reach beyond the sandbox and the stock
// models: an endpoint to send text to, for example. Choosing a plugin is not among them, since a program is trusted by
// installing it, or by anole trust.
func (s *Stage) claims() map[string]access.Claim {
	claims := map[string]access.Claim{}
	if s.Process && s.Module.Wasm != nil {
		claims[config.KeyRuntime] = access.ProcessClaim(s.Kind, s.Name)
	}
	for _, setting := range s.Info.Settings {
		value, set := s.Settings[setting.Name]
		stock := fmt.Sprint(value) == fmt.Sprint(setting.Default) ||
			setting.Name == config.KeyModel && KnownModel(s.Info, s.Settings.String(setting.Name)) != nil
		if set && setting.NeedsTrust && !stock {
			claims[setting.Name] = access.SettingClaim(s.Kind, s.Name, setting.Name, value)
		}
	}
	return claims
}

// Trusted reports whether a changed configuration's embedder may be run: all
// that it claims is either granted already or about to be.
func (r *Registry) Trusted(c *Checked) bool {
	for _, claim := range c.Embedder.claims() {
		if !slices.Contains(c.Claims, claim) && !r.trust.Has(claim) {
			return false
		}
	}
	return r.trust.Has(c.Embedder.module.Claim)
}
