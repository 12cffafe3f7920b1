package find

import (
	"bytes"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/placeholder"
	"github.com/anole/anole/internal/userpath"
)

// byName lists, in lower case, the generated files that would only crowd out useful results.
var byName = []struct {
	reason string
	globs  []string
}{
	{OfficeLock, []string{"~$*"}},
	{LockFile, strings.Fields(`*.lock *.lockb *-lock.json *-lock.yaml *.lock.json npm-shrinkwrap.json
		go.sum go.work.sum pylock.toml`)},
	{Minified, strings.Fields("*.min.js *.min.mjs *.min.css *-min.js *.bundle.js *.js.map *.css.map")},
}

// unwanted returns the reason why a path is skipped by default, or "". An include glob that asks for it overrules that.
func unwanted(file string, dir bool) string {
	name := strings.ToLower(filepath.Base(file))
	switch {
	case name[0] == '.':
		return Hidden
	case dir && (name == "node_modules" || name == "__pycache__"):
		return Dependencies
	case dir:
		return ""
	case slices.Contains([]string{".js", ".mjs", ".cjs", ".css"}, filepath.Ext(name)) && isMinified(file):
		return Minified
	case holdsDesignTokens(file):
		return ""
	}
	return reasonByName(filepath.Base(file))
}

func reasonByName(name string) string {
	for _, kind := range byName {
		if matchesAny(kind.globs, strings.ToLower(name)) {
			return kind.reason
		}
	}
	if isSecretName(name) {
		return Secret
	}
	return ""
}

// matchesAny reports whether a name matches one of the globs, which must have no other wildcard than "*".
func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		// Nearly every name fails at its end, which is quicker to test than the whole glob.
		if !strings.HasSuffix(name, glob[strings.LastIndexByte(glob, '*')+1:]) {
			return false
		}
		matched, _ := path.Match(glob, name)
		return matched
	})
}

// isMinified reports whether over three quarters of a file's start lie in very long lines. The name is not enough,
// because bundlers give their output ordinary names.
func isMinified(file string) bool {
	const (
		shortest = 4 << 10 // A smaller file does little harm.
		longLine = 500     // People do not write lines of so many bytes.
	)
	info, err := os.Lstat(file)
	if err != nil || info.Size() < shortest {
		return false
	}
	head := startOf(file)
	inLongLines := 0
	for line := range bytes.Lines(head) {
		if len(line) > longLine {
			inLongLines += len(line)
		}
	}
	return inLongLines*4 > len(head)*3
}

// startOf returns the first bytes of a regular file, and none for a placeholder or anything else.
func startOf(file string) []byte {
	const sample = 16 << 10
	info, err := os.Lstat(file)
	if err != nil || !userpath.IsFile(info) || placeholder.Is(info) {
		return nil
	}
	f, err := os.Open(file)
	if err != nil {
		return nil // The ingest will report the error when it reads the file.
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, sample))
	return head
}
