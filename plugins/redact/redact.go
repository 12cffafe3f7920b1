// Package redact is the stock transformer that keeps keys, tokens and passwords out of a database.
//
// redact.go applies the replacements to a document, and secrets.go has the rules that find secrets.
package redact

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/anole/anole/sdk"
)

// Transformer returns the "redact" transformer.
func Transformer() sdk.Transformer {
	return sdk.Transformer{
		Info: sdk.Info{
			Name:        "redact",
			Version:     "1",
			Description: "Replaces keys, tokens, passwords and your own patterns before anything is stored.",
			Settings: []sdk.Setting{
				{Name: "patterns", Type: sdk.Strings, Description: "Regular expressions for more to replace. " +
					"If one has a group (?P<secret>...), only that is replaced."},
				{Name: "secrets", Type: sdk.Boolean, Default: true, Description: "Replace keys, tokens and passwords."},
				{
					Name: "replacement", Type: sdk.String, Default: "[redacted]",
					Description: "What stands in their place.",
				},
			},
		},
		Transform: transform,
	}
}

// A redactor finds what one set of settings asks for.
type redactor struct {
	patterns    []*regexp.Regexp
	secrets     bool
	replacement string
}

func transform(settings sdk.Settings, doc sdk.Document) (sdk.Change, error) {
	r := redactor{secrets: settings.Bool("secrets"), replacement: settings.String("replacement")}
	for _, source := range settings.Strings("patterns") {
		pattern, err := compile(source)
		if err != nil {
			return sdk.Change{}, sdk.Errorf(sdk.InvalidSettings,
				"the pattern %q is not a regular expression: %v", source, err)
		}
		r.patterns = append(r.patterns, pattern)
	}

	change := sdk.Change{Replace: map[string]string{}}
	for _, found := range r.find(doc.Text) {
		change.Edits = append(change.Edits, sdk.Edit{Range: found, Text: r.replacement})
	}

	// The other fields may hold words that are not in the text, such as front matter and the targets of links.
	r.addReplacements(&change, doc.Title)
	for _, block := range doc.Blocks {
		r.addReplacements(&change, block.Title)
	}
	for _, mark := range doc.Marks {
		r.addReplacements(&change, mark.Part)
	}
	for _, link := range doc.Links {
		r.addReplacements(&change, link.Target)
		r.addReplacements(&change, link.Text)
	}
	change.Metadata = r.metadata(doc.Metadata)
	return change, nil
}

// compiled keeps the user's patterns from one document to the next.
var compiled sync.Map

func compile(source string) (*regexp.Regexp, error) {
	if pattern, found := compiled.Load(source); found {
		return pattern.(*regexp.Regexp), nil
	}
	pattern, err := regexp.Compile("(?m)" + source)
	if err == nil {
		compiled.Store(source, pattern)
	}
	return pattern, err
}

// find returns the ranges to replace, in order. Those that overlap are joined.
func (r redactor) find(text string) (joined []sdk.Range) {
	var found []sdk.Range
	if r.secrets {
		found = findSecrets(text)
	}
	for _, pattern := range r.patterns {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			found = append(found, secretOf(pattern, match))
		}
	}
	slices.SortFunc(found, func(a, b sdk.Range) int { return cmp.Compare(a.Start, b.Start) })
	for _, next := range found {
		last := len(joined) - 1
		switch {
		case next.Start == next.End:
		case last >= 0 && next.Start <= joined[last].End:
			joined[last].End = max(joined[last].End, next.End)
		default:
			joined = append(joined, next)
		}
	}
	return joined
}

// secretOf returns the first group named "secret" that took part in a match, or else the whole match.
func secretOf(pattern *regexp.Regexp, match []int) sdk.Range {
	for group, name := range pattern.SubexpNames() {
		if name == "secret" && match[2*group] >= 0 {
			return sdk.Range{Start: match[2*group], End: match[2*group+1]}
		}
	}
	return sdk.Range{Start: match[0], End: match[1]}
}

func (r redactor) addReplacements(change *sdk.Change, text string) {
	if text == "" {
		return
	}
	for _, found := range r.find(text) {
		change.Replace[text[found.Start:found.End]] = r.replacement
	}
}

// metadata returns the keys whose values have something to replace, with their new values.
// A key that has something to replace itself is given nil, and its value moves to the new key.
func (r redactor) metadata(all map[string]any) map[string]any {
	changed := map[string]any{}
	// Two keys may be redacted to the same one. Sorting makes the same value win each time.
	for _, key := range slices.Sorted(maps.Keys(all)) {
		clean, isChanged := r.value(key, all[key])
		if !isChanged {
			clean = all[key]
		}
		cleanKey, isRenamed := r.replaceIn(key)
		if isRenamed {
			changed[key] = nil
		}
		if isChanged || isRenamed {
			changed[cleanKey] = clean
		}
	}
	return changed
}

// value redacts a value of metadata. It looks at each string and number together with its key, since only a key such as
// "password" shows that a plain word is a secret.
func (r redactor) value(key string, value any) (clean any, isChanged bool) {
	switch v := value.(type) {
	case []any:
		list := slices.Clone(v)
		for i, item := range v {
			cleanItem, isItemChanged := r.value(key, item)
			if isItemChanged {
				list[i] = cleanItem
				isChanged = true
			}
		}
		return list, isChanged
	case map[string]any:
		changed := r.metadata(v)
		object := maps.Clone(v)
		for key, clean := range changed {
			object[key] = clean
			if clean == nil {
				delete(object, key)
			}
		}
		return object, len(changed) > 0
	case float64:
		return r.value(key, strconv.FormatFloat(v, 'f', -1, 64))
	case string:
		isSecretByKey := len(r.find(key+": "+v)) > 0 && len(r.find(v)) == 0 && len(r.find(key)) == 0
		if isSecretByKey {
			return r.replacement, true
		}
		return r.replaceIn(v)
	}
	return value, false
}

func (r redactor) replaceIn(text string) (clean string, isChanged bool) {
	var out strings.Builder
	copied := 0
	for _, found := range r.find(text) {
		out.WriteString(text[copied:found.Start] + r.replacement)
		copied = found.End
	}
	return out.String() + text[copied:], copied > 0
}
