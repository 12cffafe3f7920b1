package catalog

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// Options are a catalog as the user gives it.
type Options struct {
	Folders, Labels []string
	Visibility      string
	MetadataOnly    bool
}

var visibilities = map[string]int{"": Public, "public": Public, "protected": Protected, "all": All}

// Open checks the options, and reads no index.
func Open(home location.Home, o Options) (*Catalog, error) {
	level, known := visibilities[strings.ToLower(o.Visibility)]
	if !known {
		return nil, fault.Invalid("Choose public, protected or all.", "there is no visibility %q", o.Visibility)
	}
	c := &Catalog{Home: home, Visibility: level, MetadataOnly: o.MetadataOnly}
	for i, folder := range o.Folders {
		site := Site{Folder: userpath.Real(folder)}
		if i < len(o.Labels) {
			site.Label = o.Labels[i]
		}
		if strings.ContainsAny(site.Label, ":/") {
			return nil, fault.Invalid("Leave out : and /, which part a label from a url.",
				"a site cannot have the label %q", site.Label)
		}
		site.Label = cmp.Or(site.Label, strings.ReplaceAll(filepath.Base(site.Folder), ":", "-"))

		at := slices.IndexFunc(c.Sites, func(s Site) bool { return s.Label == site.Label || s.Folder == site.Folder })
		switch {
		case at < 0:
			c.Sites = append(c.Sites, site)
		case c.Sites[at].Folder != site.Folder:
			return nil, fault.Invalid("Give each its own, with --site LABEL=DIR.",
				"the sites %s and %s both have the label %q", c.Sites[at].Folder, site.Folder, site.Label)
		}
	}
	return c, nil
}
