package corpus

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

// A label is an exact string under which a backend files a document, so that
// links can be followed either way without reading the corpus. Labels only
// narrow the field: two documents may well share one. They are stored.

// NamedLabel is the label of the documents that answer to a name.
func NamedLabel(name string) string { return "n" + name }

// LinkingLabel is the label of the documents that link to a name.
func LinkingLabel(name string) string { return "l" + name }

// Labels returns a document's labels, in order. It looks at no text or chunk.
func (d *Document) Labels() []string {
	var labels []string
	for _, name := range Names(d.Source, d.DocID, d.Title, d.Metadata) {
		labels = append(labels, NamedLabel(name))
	}
	for _, link := range d.Links {
		name := LinkedName(d.Source, link)
		if name != "" {
			labels = append(labels, LinkingLabel(name))
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// Names returns what links may call a document.
func Names(source, docID, title string, metadata map[string]any) []string {
	names := []string{NameOf(source), NameOf(docID), FoldName(title)}
	if IsIndex(source) {
		names = append(names, NameOf(path.Dir(source)))
	}
	for _, alias := range Aliases(metadata) {
		// A link asks for the last element of its target, also when that is an alias such as "TCP/IP".
		names = append(names, NameOf(alias))
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// maxAliases bounds the labels of one document, and the look-ups for its backlinks.
const maxAliases = 100

// Aliases returns the other names that a document's metadata gives it. They are the same
// before and after the metadata has been stored as JSON, as the removal of labels requires.
func Aliases(metadata map[string]any) []string {
	var aliases []string
	switch value := metadata["aliases"].(type) {
	case string:
		aliases = append(aliases, value)
	case []string:
		aliases = append(aliases, value...)
	case []any:
		for _, item := range value {
			alias, _ := item.(string)
			aliases = append(aliases, alias)
		}
	}
	for i, alias := range aliases {
		// JSON replaces each byte that is not UTF-8, and so does this conversion.
		aliases[i] = strings.TrimSpace(string([]rune(alias)))
	}
	aliases = slices.DeleteFunc(aliases, func(alias string) bool { return alias == "" })
	return aliases[:min(len(aliases), maxAliases)]
}

// LinkedName returns the name that a link in a source asks for, or "" if it leads to no document.
func LinkedName(source string, link sdk.Link) string {
	target := LinkTarget(link)
	if target == "" {
		return ""
	}
	if link.Kind == sdk.LinkWiki || strings.HasPrefix(target, "/") {
		return NameOf(target)
	}
	return NameOf(path.Join(path.Dir(source), target))
}

// LinkTarget returns the path or name in a link, or "" if it leads to the web or to its own page.
func LinkTarget(link sdk.Link) string {
	target, _, _ := strings.Cut(link.Target, "#")
	if link.Kind == sdk.LinkWiki {
		return strings.TrimSpace(target)
	}
	address, err := url.Parse(target)
	if err != nil {
		return target
	}
	if address.Scheme != "" || address.Host != "" {
		return ""
	}
	return address.Path
}

// NameOf returns the folded last element of a path.
func NameOf(p string) string {
	name := path.Base(p)
	if name == "/" || name == "." {
		return "index"
	}
	return FoldName(Stem(name))
}

var pageExtensions = []string{".md", ".mdx", ".markdown", ".html", ".htm", ".rst", ".txt"}

// Stem drops the extensions that links to a page leave out or change.
func Stem(p string) string {
	ext := path.Ext(p)
	if slices.Contains(pageExtensions, strings.ToLower(ext)) {
		return strings.TrimSuffix(p, ext)
	}
	return p
}

// IsIndex reports whether a file stands for its folder.
func IsIndex(source string) bool {
	name := NameOf(source)
	return name == "index" || name == "readme" || name == "-index"
}

var separators = strings.NewReplacer(" ", "-", "_", "-")

// FoldName makes "Key rotation" and "key-rotation" the same, as wikis do.
func FoldName(name string) string {
	return separators.Replace(strings.ToLower(strings.ToValidUTF8(strings.TrimSpace(name), "?")))
}
