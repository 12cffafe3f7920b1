package site

import (
	"encoding/json"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

const maxURL = 2000

// A target is what a cursor leads to.
type target struct {
	URL     string `json:"url"`
	Sitemap bool   `json:"sitemap,omitempty"`
	// Guessed says that nothing names this sitemap, so it need not exist.
	Guessed bool `json:"guessed,omitempty"`
	// Known says that the host has stored the page. Version is set too if it may be asked for conditionally.
	Known   bool   `json:"known,omitempty"`
	Version string `json:"version,omitempty"`
}

func (t target) cursor(name string) sdk.Cursor {
	// Most cursors are plain links, and a page has hundreds.
	if t == (target{URL: name}) {
		return sdk.Cursor{Name: name}
	}
	state, _ := json.Marshal(t) // Strings and booleans cannot fail to encode.
	return sdk.Cursor{Name: name, State: string(state)}
}

func targetOf(cursor sdk.Cursor) (t target, err error) {
	if cursor.State == "" {
		return target{URL: cursor.Name}, nil
	}
	err = json.Unmarshal([]byte(cursor.State), &t)
	return t, err
}

// ignoredParameter matches the parts of a query that change nothing: trackers, and the sort order of a file listing.
var ignoredParameter = regexp.MustCompile(`^(utm_\w+=|fbclid=|gclid=|C=[NMSD](;O=[AD])?$|O=[AD]$|$)`)

// resolve returns the http or https URL that a link leads to, without its fragment. It is nil for any other.
func resolve(base *url.URL, link string) *url.URL {
	link, _, _ = strings.Cut(strings.TrimSpace(link), "#")
	u, err := base.Parse(link)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil {
		return nil
	}
	defaultPort := ":443"
	if u.Scheme == "http" {
		defaultPort = ":80"
	}
	u.Host = strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
	if u.Path == "" {
		u.Path = "/"
	}
	if u.RawQuery != "" {
		parameters := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), ignoredParameter.MatchString)
		u.RawQuery = strings.ReplaceAll(strings.Join(parameters, "&"), " ", "%20")
	}
	u.ForceQuery = false
	return u
}

// normalPath returns "/docs" for /docs, /docs/ and /docs/index.html alike, and "" for the top of a site.
func normalPath(u *url.URL) string {
	normal := path.Clean(u.Path)
	name := path.Base(normal)
	if name == "index.html" || name == "index.htm" {
		normal = path.Dir(normal)
	}
	return strings.TrimSuffix(normal, "/")
}

// keyOf is the same for all spellings of one page's URL.
func keyOf(u *url.URL) string {
	key := url.URL{Scheme: u.Scheme, Host: u.Host, Path: normalPath(u), RawQuery: u.RawQuery}
	return key.String()
}

// otherSpellings returns the URLs that have the same key. Some servers answer only one of them.
func otherSpellings(u *url.URL) (links []string) {
	normal := normalPath(u)
	if normal == u.Path && path.Ext(normal) != "" {
		return nil
	}
	for _, spelling := range []string{normal + "/", normal + "/index.html", normal} {
		if spelling != u.Path && spelling != "" {
			other := url.URL{Scheme: u.Scheme, Host: u.Host, Path: spelling, RawQuery: u.RawQuery}
			links = append(links, other.String())
		}
	}
	return links
}

// folderOf returns the URL of the folder that a file is in. Any other URL is returned without its query.
func folderOf(u *url.URL) string {
	folder := url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}
	if isFile(u.Path) {
		folder.Path = strings.TrimSuffix(path.Dir(u.Path), "/") + "/"
	}
	return folder.String()
}

func isFile(name string) bool { return documentExtensions[strings.ToLower(path.Ext(name))] != "" }

// rootPath returns the path that all pages lie below, without a slash at its end.
func (c *crawler) rootPath() string {
	name := path.Base(c.start.Path)
	if name == "llms.txt" || name == "sitemap.xml" {
		return strings.TrimSuffix(path.Dir(c.start.Path), "/")
	}
	return normalPath(c.start)
}

// isOneFile reports whether the address is that of a file, which has nothing below it.
func (c *crawler) isOneFile() bool {
	return isFile(c.rootPath()) && !strings.HasSuffix(c.start.Path, "/")
}

func (c *crawler) isBelow(u *url.URL) bool {
	isSameOrigin := u.Scheme == c.start.Scheme && u.Host == c.start.Host
	return isSameOrigin && strings.HasPrefix(normalPath(u)+"/", c.rootPath()+"/")
}

// generatedCopies matches the files that only repeat a site's pages: Sphinx's indexes and sources, and llms.txt.
var generatedCopies = regexp.MustCompile(
	`/(genindex(-[^/]*)?|py-modindex)(\.html|/)$|/_sources/|/llms(-full|-small)?\.txt$`)

// wants reports whether a URL is to be fetched.
func (c *crawler) wants(u *url.URL) bool {
	isExcluded := func(start string) bool { return start != "" && strings.HasPrefix(u.RequestURI(), start) }
	isCopy := generatedCopies.MatchString(u.Path) && keyOf(u) != keyOf(c.start)
	return c.isBelow(u) && len(u.String()) <= maxURL && !isAsset(u.Path) && !isCopy &&
		!slices.ContainsFunc(c.exclude, isExcluded) && c.robots.allows(u)
}

// cursors returns one for each page among some links that is to be fetched.
func (c *crawler) cursors(links []*url.URL) (cursors []sdk.Cursor) {
	seen := map[string]bool{}
	for _, link := range links {
		key := keyOf(link)
		if !seen[key] && c.wants(link) {
			seen[key] = true
			cursors = append(cursors, target{URL: link.String()}.cursor(key))
		}
	}
	return cursors
}
