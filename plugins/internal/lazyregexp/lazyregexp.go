// Package lazyregexp compiles a regular expression when it is first used. Compiling all of a module's expressions as it
// starts would delay every worker, though most files need few of them.
package lazyregexp

import (
	"regexp"
	"sync"
)

// New returns a function that returns the compiled pattern. That function panics if the pattern is not valid.
func New(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
