package find

import (
	"path/filepath"
	"strings"
)

// A SkipFunc returns the reason for passing over a path within a file, such as a member of an archive, or "".
type SkipFunc func(name string) (reason string)

// Inside returns a SkipFunc that treats a file under root as a folder. It assumes that the file itself is wanted.
func Inside(root, file string, opts Options) (SkipFunc, error) {
	if root == file {
		root = filepath.Dir(file)
	}
	w, err := newWalker(root, opts)
	if err != nil {
		return nil, err
	}
	n := w.root
	names, _ := within(root, file)
	for _, name := range names {
		n.rules, err = n.rules.enter(n.path, len(n.names), mayHave)
		if err != nil {
			return nil, err
		}
		n = n.child(name, true)
		w.whySkipped(&n)
	}
	return w.skipBelow(n), nil
}

// InsideAny is [Inside] for bytes that lie in no folder. Only the rules that hold everywhere apply.
func InsideAny() SkipFunc { return new(walker).skipBelow(node{}) }

func (w *walker) skipBelow(file node) SkipFunc {
	file.included = true
	return func(name string) string {
		n := file
		// A member's name could lead anywhere on the disk, so give the rules a path that cannot exist.
		n.path = "\x00"
		names := strings.Split(name, "/")
		for i, name := range names {
			n = n.child(name, i < len(names)-1)
			if isInternal(name) || name == "__MACOSX" {
				return Hidden
			}
			reason := w.whySkipped(&n)
			if reason != "" {
				return reason
			}
		}
		return ""
	}
}
