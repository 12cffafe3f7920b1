package crawl

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/anole/anole/host/internal/fetch"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
	"github.com/anole/anole/sdk"
)

// maxAddress bounds an address in bytes, as it is stored in the settings and in each of its items' records.
const maxAddress = 2000

// schemePattern asks for at least two letters, so that a drive on Windows, as in C:\notes, is not taken for a scheme.
var schemePattern = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]+):`)

// SchemeOf returns the scheme of an address in lower case, and "" if it has none.
func SchemeOf(address string) string {
	match := schemePattern.FindStringSubmatch(address)
	if match == nil {
		return ""
	}
	return strings.ToLower(match[1])
}

// IsAddress reports whether a name is an address and not a path: it has a scheme, and no file has that name.
func IsAddress(name string) bool {
	return SchemeOf(name) != "" && (strings.Contains(name, "://") || !userpath.Exists(name))
}

// Split tells the paths among some names from the addresses.
func Split(names []string) (paths, addresses []string) {
	for _, name := range names {
		if IsAddress(name) {
			addresses = append(addresses, name)
		} else {
			paths = append(paths, name)
		}
	}
	return paths, addresses
}

// IsWeb reports whether the scheme of an address is http or https.
func IsWeb(address string) bool {
	scheme := SchemeOf(address)
	return scheme == "http" || scheme == "https"
}

// URLOf returns the URL in an address such as "https://example.org/" or "wiki:https://example.org/", or else "".
func URLOf(address string) string {
	if IsWeb(address) {
		return address
	}
	_, rest, _ := strings.Cut(address, ":")
	if IsWeb(rest) {
		return rest
	}
	return ""
}

// Check refuses an address that cannot be stored.
func Check(address string) error {
	link := URLOf(address)
	scheme := SchemeOf(address)
	switch {
	case len(address) > maxAddress || !utf8.ValidString(address) || strings.ContainsFunc(address, unicode.IsControl):
		return fault.Invalid("Give an address of at most 2,000 bytes on one line.", "%.80q is not an address", address)
	case scheme == "text" || scheme == "site":
		return fault.Invalid("Give the source another scheme.", "the scheme %s is anole's own", scheme)
	case link != "" && fetch.OriginOf(link) == "":
		// The address is not quoted, as it may have a password.
		return fault.Invalid("Give a URL such as https://example.org/docs/. For a token, use --token-env.",
			"the URL is malformed, or has a name and password in it")
	}
	return nil
}

// Clean returns the canonical spelling of an address. Its scheme and host are in lower case, and its URL has neither a
// fragment nor a default port.
func Clean(address string) string {
	scheme := SchemeOf(address)
	address = scheme + address[len(scheme):]
	link := URLOf(address)
	u, err := url.Parse(link)
	if err != nil || u.Host == "" {
		return address
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	u.Host = strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
	u.Path = cmp.Or(u.Path, "/")
	u.Fragment = ""
	return strings.TrimSuffix(address, link) + u.String()
}

// Prefixes returns what the names of a clean address's items start with. The address "wiki:team" gives "wiki://team/",
// which goes before an item's ID. An address with a URL has a second prefix, the URL's origin, for IDs that are URLs
// themselves. Each prefix has "://", which tells such a name from that of a file.
func Prefixes(address string) []string {
	keys := address
	if !strings.Contains(keys, "://") {
		keys = strings.Replace(keys, ":", "://", 1)
	}
	if !strings.HasSuffix(keys, "/") {
		keys += "/"
	}
	u, err := url.Parse(URLOf(address))
	if err != nil || u.Host == "" {
		return []string{keys}
	}
	return []string{keys, u.Scheme + "://" + u.Host + "/"}
}

// NameOf returns the name under which an item is stored and cited. Whatever its ID, it has one of the prefixes.
func NameOf(prefixes []string, itemID string) string {
	if len(prefixes) > 1 && strings.HasPrefix(itemID, prefixes[1]) {
		return itemID
	}
	return prefixes[0] + itemID
}

var extensionPattern = regexp.MustCompile(`^\.[0-9]?[A-Za-z][A-Za-z0-9]{0,10}$`)

// ExtensionOf returns the extension that chooses an item's loader.
func ExtensionOf(item sdk.Item) string {
	if item.Extension != "" {
		return "." + strings.TrimPrefix(item.Extension, ".")
	}
	name := item.ID
	u, err := url.Parse(name)
	if err == nil && IsWeb(name) {
		name = u.Path
	}
	return cmp.Or(extensionPattern.FindString(path.Ext(name)), ".txt")
}
