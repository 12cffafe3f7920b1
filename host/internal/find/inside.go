package find

import (
	"path/filepath"
	"strings"
)

// A Judger returns the reason for passing over a path within a file, such as a member of an archive, or "".
type Judger func(name string) (reason string)

// Inside returns a judge that treats a file under root as a folder. The file itself is taken to be wanted.
func Inside(root, file string, opts Options) (Judger, error) {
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
		if n.rules, err = n.rules.enter(n.path, len(n.names), mayHave); err != nil {
			return nil, err
		}
		n = n.child(name, true)
		w.judge(&n)
	}
	return w.judgeBelow(n), nil
}

// InsideAny is [Inside] for bytes that lie in no folder. Only the rules that hold everywhere apply.
func InsideAny() Judger { return new(walker).judgeBelow(node{}) }

func (w *walker) judgeBelow(file node) Judger {
	file.included = true
	return func(name string) string {
		n := file
		// No member is looked for on the disk, where a name might lead anywhere.
		n.path = "\x00"
		names := strings.Split(name, "/")
		for i, name := range names {
			n = n.child(name, i < len(names)-1)
			if isInternal(name) || name == "__MACOSX" {
				return Hidden
			}
			if reason := w.judge(&n); reason != "" {
				return reason
			}
		}
		return ""
	}
}
