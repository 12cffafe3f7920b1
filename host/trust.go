package host

import (
	"context"
	"errors"

	"github.com/anole/anole/internal/fault"
)

// Claim is something outside a database that its settings ask for: a program, a plugin outside the sandbox, an
// endpoint, a model that is not stock, an address, or a path outside its folder. A database may come from a stranger,
// so a claim takes effect only once the user has trusted it.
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

// SetTrust records each claim as trusted or not, for this user and for the database at this path. Pass it the claims
// that [Engine.Claims] gave. A claim that the database has gained since then is left as it is, because the user has not
// seen it.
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
		isTrusted, isGiven := trusted[claim.String()]
		if isTrusted {
			errs = append(errs, e.access.Trust.Grant(claim))
		} else if isGiven {
			errs = append(errs, e.access.Trust.Revoke(claim))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return fault.Fix(fault.New(fault.Failed, "%w", err), "Set XDG_CONFIG_HOME to a folder that you can write.")
	}
	return nil
}
