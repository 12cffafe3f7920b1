package ingest

import (
	"path/filepath"

	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/host/internal/role"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// roles tells from a file's path under the roots whether it is source code, a test, an example or the like.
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

// of returns the role of a source. It goes by the path from the outermost root, so that ingesting a project's folder of
// tests as well does not turn them into source code. A file under no root, such as added text, has only its name.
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
