package plan

import (
	"slices"
	"strings"

	"github.com/anole/anole/internal/backend"
)

// IsFallbackDue reports whether a fallback loader, such as OCR, can do more for a file or a part than it did last time.
//
// The fingerprint identifies the plugins and settings that the loader would run with now. Inspect returns the loader's
// abilities, such as its languages, or why it cannot run. It starts a worker, so it is called only if need be.
func IsFallbackDue(last backend.Fallback, fingerprint string, inspect func() ([]string, error)) bool {
	isSameFingerprint := last.Fingerprint == fingerprint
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
