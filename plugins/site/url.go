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
	state, _ := json.Marshal(t) // Strings and booleans always can be.
	return sdk.Cursor{Name: name, State: string(state)}
}

func targetOf(cursor sdk.Cursor) (t target, err error) {
	if cursor.State == "" {
		return target{URL: cursor.Name}, nil
	}
	err = json.Unmarshal([]byte(cursor.State), &t)
	return t, err
}

// idleParameter matches the parts of a query that change nothing: trackers, and the order of a server's file listing.
var idleParameter = regexp.MustCompile(`^(utm_\w+=|fbclid=|gclid=|C=[NMSD](;O=[AD])?$|O=[AD]$|$)`)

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
		parameters := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), idleParameter.MatchString)
		u.RawQuery = strings.ReplaceAll(strings.Join(parameters, "&"), " ", "%20")
	}
	u.ForceQuery = false
	return u
}

// plainPath gives /docs, /docs/ and /docs/index.html one spelling, which is the first. That of the top is "".
func plainPath(u *url.URL) string {
	plain := path.Clean(u.Path)
	if name := path.Base(plain); name == "index.html" || name == "index.htm" {
		plain = path.Dir(plain)
	}
	return strings.TrimSuffix(plain, "/")
}

// keyOf is the same for all spellings of one page's URL.
func keyOf(u *url.URL) string {
	key := url.URL{Scheme: u.Scheme, Host: u.Host, Path: plainPath(u), RawQuery: u.RawQuery}
	return key.String()
}

// otherSpellings returns the URLs that have the same key. Some servers answer only one of them.
func otherSpellings(u *url.URL) (links []string) {
	plain := plainPath(u)
	if plain == u.Path && path.Ext(plain) != "" {
		return nil
	}
	for _, spelling := range []string{plain + "/", plain + "/index.html", plain} {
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

// top returns the path that all pages lie below, without a slash at its end.
func (c *crawler) top() string {
	if name := path.Base(c.start.Path); name == "llms.txt" || name == "sitemap.xml" {
		return strings.TrimSuffix(path.Dir(c.start.Path), "/")
	}
	return plainPath(c.start)
}

// isOneFile reports whether the address is that of a file, which has nothing below it.
func (c *crawler) isOneFile() bool { return isFile(c.top()) && !strings.HasSuffix(c.start.Path, "/") }

func (c *crawler) isBelow(u *url.URL) bool {
	return u.Scheme == c.start.Scheme && u.Host == c.start.Host && strings.HasPrefix(plainPath(u)+"/", c.top()+"/")
}

// repeats matches what generators write besides a site's pages, and which only repeats them: Sphinx's indexes and
// sources, and the files for language models.
var repeats = regexp.MustCompile(`/(genindex(-[^/]*)?|py-modindex)(\.html|/)$|/_sources/|/llms(-full|-small)?\.txt$`)

// wants reports whether a URL is to be fetched.
func (c *crawler) wants(u *url.URL) bool {
	isExcluded := func(start string) bool { return start != "" && strings.HasPrefix(u.RequestURI(), start) }
	isCopy := repeats.MatchString(u.Path) && keyOf(u) != keyOf(c.start)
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
