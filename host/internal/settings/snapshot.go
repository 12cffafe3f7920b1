// Package settings says which settings hold in a database, and which changes to them are allowed.
//
// [Read] returns a [Snapshot] of the settings, and [Rules.Decide] checks a change against it.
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

// Snapshot is a database's state, configuration and plugins at one moment.
type Snapshot struct {
	backend.State
	Config config.Config
	// Plugins has the stock modules and those that are installed in the database.
	Plugins *stages.Registry
}

// Read takes a snapshot. Its registry has the stock modules of the given one, and the database's own modules.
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

// Claims lists everything in the database that needs the user's trust, without duplicates.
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
