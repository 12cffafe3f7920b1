package catalog

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// A page's Hide says how hidden it is, from zero for a public page. Each visibility is the highest Hide that it shows.
const (
	Public    = 0
	Protected = 1
	All       = math.MaxInt
)

// Catalog is the sites that one process serves, and how much of any site it may see.
type Catalog struct {
	Home         location.Home
	Sites        []Site
	Visibility   int
	MetadataOnly bool
}

// Shows reports whether a page with this value of Hide may be seen.
func (c *Catalog) Shows(hide int) bool { return hide <= c.Visibility }

// Of returns the site that an entry in the settings stands for.
func (c *Catalog) Of(s backend.Site) Site { return Site{s.Label, c.Home.Path(string(s.Source))} }

// Serves reports whether a stored site is one of this process's own, under whichever label.
func (c *Catalog) Serves(s backend.Site) bool {
	return slices.ContainsFunc(c.Sites, func(own Site) bool { return own.Folder == c.Of(s).Folder })
}

// Conflict refuses a site whose label the database has given to another, since their pages would have the same ids.
func (c *Catalog) Conflict(s backend.Settings, site Site) error {
	for _, stored := range s.Sites {
		other := c.Of(stored)
		if other.Label != site.Label || other.Folder == site.Folder {
			continue
		}
		if !c.hasMoved(stored, site) {
			return fault.Invalid("Give this one a label of its own with --site LABEL=DIR, or use another database. "+
				"If it replaces the other, run anole delete on that one's folder.",
				"the site %s is not served, because the database has another with the label %q",
				site.Folder, site.Label)
		}
	}
	return nil
}

// hasMoved reports whether a site is a stored one in a new place. It is not enough that the old folder is gone, as its
// disk may only be unmounted. The pages must be the same too, if the settings say what they were.
func (c *Catalog) hasMoved(stored backend.Site, to Site) bool {
	if stored.Origin != c.Home.Origin || userpath.Exists(c.Of(stored).Folder) {
		return false
	}
	pages, _, err := to.Pages()
	return err == nil && (stored.Pages == "" || stored.Pages == Fingerprint(pages))
}

// Fingerprint identifies the URLs of some pages, in whichever order.
func Fingerprint(pages []Page) string {
	var urls []string
	for _, page := range pages {
		urls = append(urls, page.URL)
	}
	slices.Sort(urls)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(urls, "\n"))))
}

// Folders returns the docs folders of this process's sites, and of those in the settings.
func (c *Catalog) Folders(s backend.Settings) (folders []string) {
	for _, site := range c.Sites {
		folders = append(folders, site.Docs())
	}
	for _, site := range s.Sites {
		folders = append(folders, c.Of(site).Docs())
	}
	return folders
}

// Fileless returns the prefix of the sources of those pages of a site that have no Markdown file.
func Fileless(label string) string { return "site://" + label + "/" }

// Files returns the records of a site's pages, and of whatever else was read from its docs folder.
func (c *Catalog) Files(db backend.Reader, site backend.Site) ([]*backend.File, error) {
	files, err := c.Home.FilesUnder(db, c.Of(site).Docs())
	if err != nil {
		return nil, err
	}
	for f, err := range backend.FilesIn(db, []string{Fileless(site.Label)}) {
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}

// BodyOf returns the path of the Markdown file of the page with an id, or "" if there is none that may be seen.
// It goes by the index and the folder as they are now, since they may have changed after the page was stored.
func (c *Catalog) BodyOf(id string) string {
	for _, site := range c.Sites {
		if !strings.HasPrefix(id, site.Label+":") {
			continue
		}
		pages, _, _ := site.Pages() // An index that cannot be read has no page.
		at := slices.IndexFunc(pages, func(p Page) bool { return p.ID == id })
		if at < 0 || !c.Shows(pages[at].Hide) {
			continue
		}
		files, hasFolderInCloud := site.Markdown(nil)
		bodies := files.Bodies(pages)
		// A page whose own file cannot be listed might be matched with another's.
		if hasFolderInCloud && slices.Contains(bodies, "") {
			return ""
		}
		return bodies[at]
	}
	return ""
}
