package access

import (
	"fmt"
	"strings"

	"github.com/anole/anole/sdk"
)

// A Claim is a request by a database to reach beyond itself, for example to run a program. It needs the user's [Trust].
type Claim struct {
	// key names the grant on disk. Its bytes are a stored format: changing them revokes every such grant.
	key string
	// description is for people, and may be reworded freely.
	description string
}

// newClaim returns a claim that is described in the words of its key. To reword a claim, keep the key and set the
// description afterwards.
func newClaim(key string) Claim { return Claim{key: key, description: key} }

func (c Claim) String() string { return c.description }

// IsZero reports whether nothing is claimed.
func (c Claim) IsZero() bool { return c.key == "" }

// ProgramClaim returns the claim for running an installed program. The pin is the fingerprint of its record.
func ProgramClaim(command []string, pin string) Claim {
	return newClaim(fmt.Sprintf("the program %s (pin %s)", strings.Join(command, " "), pin))
}

// ProcessClaim returns the claim for running a plugin outside its sandbox.
func ProcessClaim(kind sdk.Kind, plugin string) Claim {
	return newClaim(fmt.Sprintf("the %s %s as a process", kind, plugin))
}

// SettingClaim returns the claim for one value of a setting that its plugin marks as needing trust.
func SettingClaim(kind sdk.Kind, plugin, setting string, value any) Claim {
	return newClaim(fmt.Sprintf("the %s %s with %s %v", kind, plugin, setting, value))
}
