package ingest

import (
	"path/filepath"

	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/host/internal/role"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// roles tells what files are for, by their paths under the roots.
type roles struct {
	home  location.Home
	roots userpath.Set
}

func newRoles(home location.Home, settings backend.Settings) roles {
	r := roles{home, userpath.Set{}}
	for _, root := range settings.Roots {
		r.roots[home.RootPath(root)] = true
	}
	return r
}

// of returns the role of a source by its path from the outermost root, so that naming a project's folder of tests
// does not turn them into source code. A file under no folder, such as added text, has only its name to go by.
func (r roles) of(source string) string {
	if backend.IsURL(source) {
		return role.Of(filepath.Base(source))
	}
	path := r.home.Path(source)
	top := filepath.Dir(path)
	for above := range userpath.Upwards(top) {
		if r.roots[above] {
			top = above
		}
	}
	return role.Of(filepath.ToSlash(path[len(top):]))
}
