package host

import (
	"context"
	"errors"
	"slices"

	"github.com/anole/anole/internal/fault"
)

// Claim is something that a database asks for which reaches beyond it: a
// program, a plugin outside the sandbox, an endpoint, a model that is not
// stock, or a source outside its folder. It takes effect only if it is trusted.
type Claim struct {
	Description string `json:"description"`
	Trusted     bool   `json:"trusted"`
}

// Claims lists what the database asks for, and whether this user has trusted it.
func (e *Engine) Claims(ctx context.Context) ([]Claim, error) {
	s, err := e.snapshot(ctx, e.view)
	if err != nil {
		return nil, err
	}
	asked := s.plugins.Claims(s.config)
	for _, root := range e.home.Roots(s.Settings) {
		asked = append(asked, e.trust.SourceClaim(e.rootPath(root)))
	}
	claims := []Claim{}
	for _, text := range asked {
		if claim := (Claim{text, e.trust.Has(text)}); text != "" && !slices.Contains(claims, claim) {
			claims = append(claims, claim)
		}
	}
	return claims, nil
}

// SetTrust records each claim as trusted or not, for this user and for the
// database at this path. It takes what [Engine.Claims] gave, so that nothing is
// trusted which the database came to ask for after the user had looked.
func (e *Engine) SetTrust(claims []Claim) error {
	if err := e.userOnly("trust a database"); err != nil {
		return err
	}
	var errs []error
	for _, claim := range claims {
		if claim.Trusted {
			errs = append(errs, e.trust.Grant(claim.Description))
		} else {
			errs = append(errs, e.trust.Revoke(claim.Description))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return fault.Fix(fault.New(fault.Failed, "%w", err), "Set XDG_CONFIG_HOME to a folder that you can write.")
	}
	return nil
}

func (e *Engine) userOnly(action string) error {
	if e.confined {
		return fault.Invalid("Ask the user to do it at the command line.", "only the user can %s", action)
	}
	return nil
}
