package text

import (
	"maps"
	"slices"
	"strings"
)

// A nameList holds tags or aliases in order. Of those that differ only in letter case, it keeps the first.
type nameList struct {
	names []string
	seen  map[string]bool
}

func (l *nameList) add(name string) {
	folded := strings.ToLower(name)
	if name == "" || l.seen[folded] {
		return
	}
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	l.seen[folded] = true
	l.names = append(l.names, name)
}

// mergeTags makes "tags" one list of the front matter's tags and those in the text.
func mergeTags(metadata map[string]any, inline []string) {
	values := takeField(metadata, "tags", "tag")
	var tags nameList
	for _, value := range values {
		for _, tag := range splitTags(value) {
			tags.add(strings.TrimPrefix(tag, "#"))
		}
	}
	for _, tag := range inline {
		tags.add(tag)
	}
	if len(values) > 0 || len(inline) > 0 {
		metadata["tags"] = append([]string{}, tags.names...)
	}
}

// normalizeAliases makes "aliases" a list of the page's other names.
func normalizeAliases(metadata map[string]any) {
	values := takeField(metadata, "aliases", "alias")
	var aliases nameList
	for _, value := range values {
		for _, alias := range splitNames(value) {
			aliases.add(oneLine(alias))
		}
	}
	if len(values) > 0 {
		metadata["aliases"] = append([]string{}, aliases.names...)
	}
}

// takeField returns the values of a field under its plural and its singular name, and deletes the plural.
// The singular stays, because "tag: v1.2" may be a field that filters ask for.
func takeField(metadata map[string]any, plural, singular string) (values []any) {
	if key, ok := field(metadata, plural); ok {
		values = append(values, metadata[key])
		delete(metadata, key)
	}
	if key, ok := field(metadata, singular); ok {
		values = append(values, metadata[key])
	}
	return values
}

// splitTags is like splitNames, but spaces also separate tags in a string that has no commas or links.
func splitTags(value any) []string {
	line, isString := value.(string)
	if isString && !strings.ContainsAny(line, ",[") {
		return strings.Fields(line)
	}
	return splitNames(value)
}

// splitNames returns the names in a list, or in a string with commas. A [[link]] gives the name of its page.
func splitNames(value any) (names []string) {
	items := leaves(nil, value)
	line, isString := value.(string)
	if isString && !strings.Contains(line, "[[") {
		items = strings.Split(line, ",")
	}
	for _, item := range items {
		links := wikiLinksIn(item)
		for _, link := range links {
			names = append(names, link.Target)
		}
		if len(links) == 0 {
			names = append(names, strings.TrimSpace(item))
		}
	}
	return names
}

// leaves appends the text of every string, number and boolean in a value, however deeply nested. Keys are sorted, so
// that the order is the same each time.
func leaves(out []string, value any) []string {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			out = leaves(out, item)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			out = leaves(out, v[key])
		}
	default:
		out = append(out, scalarText(v))
	}
	return out
}
