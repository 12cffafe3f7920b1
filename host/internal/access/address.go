package access

import (
	"slices"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// AddressClaim returns the claim for running a source plugin on an address. It includes everything that decides what
// the plugin reaches and what it sends there.
func AddressClaim(a backend.Address) Claim {
	text := "the address " + a.Name
	if a.TokenEnv != "" {
		text += " with the token in $" + a.TokenEnv
	}
	if a.PublicOnly {
		text += " if it is public"
	}
	return newClaim(text)
}

// SeesAddress reports whether the caller may know of an address and its items. A scope includes the addresses that the
// process was started on. An address that an assistant added lies in every scope, like all that has no file.
func (p *Policy) SeesAddress(a backend.Address) bool {
	return p.scope == nil || a.ByTool || slices.ContainsFunc(p.addresses, a.Is)
}

// AddressesInReach returns the addresses that a sync or a rebuild visits for this caller. There are none for an
// assistant, which must name an address to have it visited, so that the rules for URLs are checked each time.
func (p *Policy) AddressesInReach(s backend.Settings) []backend.Address {
	isOutOfReach := func(a backend.Address) bool { return p.assistant || !p.SeesAddress(a) }
	return slices.DeleteFunc(slices.Clone(s.Addresses), isOutOfReach)
}

// MayRefresh returns an error if the caller is an assistant that may not visit a stored address again.
func (p *Policy) MayRefresh(a backend.Address) error {
	switch {
	case !p.assistant || a.ByTool && a.TokenEnv == "":
		return nil
	case !p.SeesAddress(a):
		return fault.Fix(fault.New(fault.OutsideRoots, "%s is not shared with this server", a.Name),
			"Ask the user to start the server with that address among its PATHs.")
	case a.TokenEnv != "" || !p.Trust.Has(AddressClaim(a)):
		return p.UserOnly("bring " + a.Name + " up to date")
	}
	return nil
}
