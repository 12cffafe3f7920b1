package crawl

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/anole/anole/sdk"
)

// A scheme has at least two letters, so that a drive on Windows is none.
var schemePattern = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]+):`)

// SchemeOf returns the scheme of an address in lower case, and "" if it has none.
func SchemeOf(address string) string {
	match := schemePattern.FindStringSubmatch(address)
	if match == nil {
		return ""
	}
	return strings.ToLower(match[1])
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
