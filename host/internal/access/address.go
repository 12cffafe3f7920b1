package access

import (
	"slices"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// AddressClaim is for running a source on an address, with all that decides what it reaches and what it sends there.
func AddressClaim(a backend.Address) Claim {
	text := "the address " + a.Name
	if a.TokenEnv != "" {
		text += " with the token in $" + a.TokenEnv
	}
	if a.PublicOnly {
		text += " if it is public"
	}
	return Claim{key: text, description: text}
}

// SeesAddress reports whether the caller may know of an address and its items. A scope has those that the process was
// started on. Like all else that a tool has added without a file, an assistant's address lies in every scope.
func (p *Policy) SeesAddress(a backend.Address) bool {
	return p.scope == nil || a.ByTool || slices.ContainsFunc(p.addresses, a.Is)
}

// AddressesInReach returns the addresses that a sync or a rebuild is to visit for this caller.
// An assistant has an address visited only by naming it, so that the rules for URLs hold each time.
func (p *Policy) AddressesInReach(s backend.Settings) []backend.Address {
	isOutOfReach := func(a backend.Address) bool { return p.assistant || !p.SeesAddress(a) }
	return slices.DeleteFunc(slices.Clone(s.Addresses), isOutOfReach)
}

// MayRefresh refuses an assistant a stored address that is not its to visit.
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
