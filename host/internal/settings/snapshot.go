// Package settings says which settings hold in a database, and which changes to them are allowed.
package settings

import (
	"context"
	"slices"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// Snapshot is what a database said of itself at one moment.
type Snapshot struct {
	backend.State
	Config config.Config
	// Plugins has the stock modules and those that are installed in the database.
	Plugins *stages.Registry
}

// Read takes a snapshot. Of the plugins it uses only the stock ones.
func Read(ctx context.Context, db backend.Viewer, plugins *stages.Registry) (s Snapshot, err error) {
	err = db.View(ctx, func(db backend.Reader) error {
		s.State = db.State()
		return nil
	})
	if err != nil {
		return s, err
	}
	s.Plugins = plugins.With(s.Settings.Modules)
	s.Config, err = config.Decode(s.Settings.Config)
	return s, err
}

// IsNew reports whether no settings have been stored yet.
func (s Snapshot) IsNew() bool { return len(s.Settings.Config) == 0 }

// Claims lists, each once, all that the database asks for which needs trust.
func (s Snapshot) Claims(policy *access.Policy) (claims []access.Claim) {
	asked := s.Plugins.Claims(s.Config)
	for _, root := range policy.Home.Roots(s.Settings) {
		asked = append(asked, policy.Trust.ToRead(userpath.Real(policy.Home.RootPath(root))))
	}
	for _, address := range s.Settings.Addresses {
		asked = append(asked, access.AddressClaim(address))
	}
	seen := map[access.Claim]bool{}
	for _, claim := range asked {
		if !claim.IsZero() && !seen[claim] {
			seen[claim] = true
			claims = append(claims, claim)
		}
	}
	return claims
}

// Untrusted lists the claims that this user has not granted.
func (s Snapshot) Untrusted(policy *access.Policy) []access.Claim {
	return slices.DeleteFunc(s.Claims(policy), policy.Trust.Has)
}
