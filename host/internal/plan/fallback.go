package plan

import (
	"slices"
	"strings"

	"github.com/anole/anole/internal/backend"
)

// IsFallbackDue reports whether a fallback loader can do more for a file, or a part, than it has done.
//
// Fingerprint identifies the plugins and settings that it would run with. Inspect returns its abilities, or why it cannot
// run. That starts a worker, so it is only called if the answer depends on it.
func IsFallbackDue(last backend.Fallback, recipe string, inspect func() ([]string, error)) bool {
	isSameFingerprint := last.Fingerprint == recipe
	if isSameFingerprint && !last.IsIncomplete {
		return false
	}
	abilities, err := inspect()
	if err != nil {
		return false
	}
	// An ability that has gone is no reason to read again: the result could only be worse.
	known := strings.Split(last.Abilities, "\n")
	isNew := func(ability string) bool { return !slices.Contains(known, ability) }
	return !isSameFingerprint || slices.ContainsFunc(abilities, isNew)
}
