package host

import (
	"context"
	"errors"

	"github.com/anole/anole/internal/fault"
)

// Claim is something that a database asks for which reaches beyond it: a
// program, a plugin outside the sandbox, an endpoint, a model that is not
// stock, an address, or a path outside its folder. It takes effect only if it is trusted.
type Claim struct {
	Description string `json:"description"`
	Trusted     bool   `json:"trusted"`
}

// Claims lists what the database asks for, and whether this user has trusted it.
func (e *Engine) Claims(ctx context.Context) ([]Claim, error) {
	s, err := e.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	claims := []Claim{}
	for _, claim := range s.Claims(e.access) {
		claims = append(claims, Claim{Description: claim.String(), Trusted: e.access.Trust.Has(claim)})
	}
	return claims, nil
}

// SetTrust records each claim as trusted or not, for this user and for the
// database at this path. It takes what [Engine.Claims] gave, so that nothing is
// trusted which the database came to ask for after the user had looked.
func (e *Engine) SetTrust(claims []Claim) error {
	if err := e.access.UserOnly("trust a database"); err != nil {
		return err
	}
	s, err := e.stored(context.Background())
	if err != nil {
		return err
	}
	trusted := map[string]bool{}
	for _, claim := range claims {
		trusted[claim.Description] = claim.Trusted
	}
	var errs []error
	for _, claim := range s.Claims(e.access) {
		if grant, given := trusted[claim.String()]; grant {
			errs = append(errs, e.access.Trust.Grant(claim))
		} else if given {
			errs = append(errs, e.access.Trust.Revoke(claim))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return fault.Fix(fault.New(fault.Failed, "%w", err), "Set XDG_CONFIG_HOME to a folder that you can write.")
	}
	return nil
}
