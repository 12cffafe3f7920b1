package find

import "path/filepath"

// scope is the part of a tree that a partial walk covers. A path maps to true
// if all under it is covered, and to false if it only leads to such a one.
type scope map[string]bool

func newScope(paths []string) scope {
	s := scope{}
	for _, path := range paths {
		for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			s[dir] = s[dir] || dir == path
		}
	}
	return s
}

func (s scope) touches(path string) bool {
	if _, leads := s[path]; leads {
		return true
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if s[path] {
			return true
		}
	}
	return false
}
