package backend

import (
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

// The JSON names in this file are part of the stored format.

// Address is a site, an API or the like that was ingested through a source plugin, with the options of that ingest.
type Address struct {
	// Name has the scheme that chooses the plugin.
	Name string `json:"name"`
	// TokenEnv names the variable that holds its token. The token itself is never stored.
	TokenEnv string `json:"token_env,omitempty"`
	// MaxItems is zero for the default.
	MaxItems int            `json:"max_items,omitempty"`
	Metadata map[string]any `json:"metadata,omitempty"`
	// ByTool says that only an assistant has asked for the address.
	ByTool bool `json:"by_tool,omitempty"`
	// PublicOnly says that the address may not lead to a private network.
	PublicOnly bool `json:"public_only,omitempty"`

	// CompleteBy identifies the plugin that made the last listing, if that listing was complete and all of it is
	// stored. It is "" otherwise.
	CompleteBy string `json:"complete_by,omitempty"`
	// Revisit has the cursors that the plugin wants to be given again.
	Revisit []sdk.Cursor `json:"revisit,omitempty"`
}

// Is reports whether a name is the address's own. A slash at its end makes no difference.
func (a Address) Is(name string) bool {
	return strings.TrimRight(a.Name, "/") == strings.TrimRight(name, "/")
}

// Address returns the stored address of a name.
func (s *Settings) Address(name string) (_ Address, found bool) {
	for _, a := range s.Addresses {
		if a.Is(name) {
			return a, true
		}
	}
	return Address{}, false
}

// SetAddress stores an address, without changing the slice that copies of the settings share.
func (s *Settings) SetAddress(a Address) {
	s.DropAddress(a.Name)
	s.Addresses = append(s.Addresses, a)
	slices.SortFunc(s.Addresses, func(a, b Address) int { return strings.Compare(a.Name, b.Name) })
}

// DropAddress forgets an address, without changing the slice that copies of the settings share.
func (s *Settings) DropAddress(name string) {
	s.Addresses = slices.DeleteFunc(slices.Clone(s.Addresses), func(a Address) bool { return a.Is(name) })
}

// Item marks a record as that of an address's item.
type Item struct {
	// Address is the name of the one address that may change or remove the record.
	Address string `json:"address"`
	// ID is the plugin's own name for the item.
	ID string `json:"id"`
	// Fingerprint identifies the plugin, and what it has said of the item besides its version.
	Fingerprint string `json:"fingerprint,omitempty"`
}
