package access

import (
	"fmt"
	"strings"

	"github.com/anole/anole/sdk"
)

// A Claim is something that a database asks for which reaches beyond it, and so needs the user's [Trust].
type Claim struct {
	// key names the grant on disk. Its bytes are a stored format: changing them revokes every such grant.
	key string
	// description is for people, and may be reworded freely.
	description string
}

func (c Claim) String() string { return c.description }

// IsZero reports whether nothing is claimed.
func (c Claim) IsZero() bool { return c.key == "" }

func sourceClaim(path string) Claim {
	return Claim{
		key:         "the source " + path,
		description: "the source " + path,
	}
}

// ProgramClaim is for running an installed program, whose record has the given fingerprint.
func ProgramClaim(command []string, pin string) Claim {
	return Claim{
		key:         fmt.Sprintf("the program %s (pin %s)", strings.Join(command, " "), pin),
		description: fmt.Sprintf("the program %s (pin %s)", strings.Join(command, " "), pin),
	}
}

// ProcessClaim is for running a plugin outside its sandbox.
func ProcessClaim(kind sdk.Kind, plugin string) Claim {
	return Claim{
		key:         fmt.Sprintf("the %s %s as a process", kind, plugin),
		description: fmt.Sprintf("the %s %s as a process", kind, plugin),
	}
}

// SettingClaim is for a value of a setting that its plugin marks as needing trust.
func SettingClaim(kind sdk.Kind, plugin, setting string, value any) Claim {
	return Claim{
		key:         fmt.Sprintf("the %s %s with %s %v", kind, plugin, setting, value),
		description: fmt.Sprintf("the %s %s with %s %v", kind, plugin, setting, value),
	}
}
