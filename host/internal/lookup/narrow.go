package lookup

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/filter"
	"github.com/anole/anole/internal/userpath"
)

// Narrowing is a filter that [Narrow] has resolved against a database.
type Narrowing struct {
	corpus.Filter
	// Only and Except, if not nil, take the place of a source that names documents within a file.
	// They are those documents' keys, in order.
	Only, Except []uint64
	// Warnings name what fits no document, with values that do.
	Warnings []string
}

// typesByWord has the content type for what people call it.
var typesByWord = map[string]string{
	"word": "docx", "doc": "docx",
	"excel": "xlsx", "xls": "xlsx", "spreadsheet": "xlsx",
	"powerpoint": "pptx", "ppt": "pptx", "slides": "pptx", "presentation": "pptx",
	"picture": "image", "photo": "image",
	"ebook": "epub", "jupyter": "notebook", "web": "html", "source": "code", "plain": "text",
}

// extensionsByWord has the extension of a kind of file that has no content type of its own.
var extensionsByWord = map[string]string{
	"markdown": "md", "python": "py", "javascript": "js", "typescript": "ts", "rust": "rs",
}

// Narrow reads a filter as a person would. The source "notes" also finds "work/Notes/", and the content type "word"
// finds DOCX files. A source may thus leave out the folders at its start or have another letter case, and a content
// type may be a word for it or an extension.
func Narrow(db backend.Reader, policy *access.Policy, f corpus.Filter) (Narrowing, error) {
	n := Narrowing{Filter: f}
	var err error
	n.Only, err = n.resolveSource(db, policy, "source", &n.Source)
	if err != nil {
		return n, err
	}
	n.Except, err = n.resolveSource(db, policy, "exclude_source", &n.ExcludeSource)
	if err != nil {
		return n, err
	}
	n.resolveType(db.State().Counts)
	slices.Sort(n.Warnings)
	return n, nil
}

func (n *Narrowing) warn(format string, args ...any) {
	n.Warnings = append(n.Warnings, fmt.Sprintf(format, args...))
}

// resolveSource changes a pattern to what it means. If that is some documents within a file, it returns their keys.
func (n *Narrowing) resolveSource(
	db backend.Reader, policy *access.Policy, name string, pattern *string,
) ([]uint64, error) {
	given := *pattern
	*pattern = sourceFilter(policy, given)
	if *pattern == "" || db.State().Counts.Documents == 0 {
		return nil, nil
	}

	keys, err := documentsWithin(db, policy, given)
	if keys != nil || err != nil {
		*pattern = ""
		return keys, err
	}
	for _, meant := range readings(policy.Home, *pattern) {
		fits, err := fitsAny(db, meant)
		if fits || err != nil {
			*pattern = meant
			return nil, err
		}
	}

	examples, err := folders(db)
	n.warn("%s %q fits no document; the sources start with %s", name, given, strings.Join(examples, ", "))
	return nil, err
}

// readings returns what a source may mean, the likeliest first.
func readings(home location.Home, pattern string) []string {
	pattern = strings.TrimPrefix(filepath.ToSlash(pattern), "./")
	all := []string{pattern}
	// "*.pdf" is meant for REPORT.PDF as well.
	start, extension, found := strings.Cut(pattern, "*.")
	if found && !strings.ContainsAny(extension, `/[\`) {
		all[0] = start + "*." + anyCase(extension)
	}
	// An address stands for its items, so the prefix of their sources is tried too, and so is its URL.
	if crawl.SchemeOf(pattern) != "" {
		address := crawl.Clean(pattern)
		all = append(all, strings.TrimSuffix(crawl.Prefixes(address)[0], "/"))
		link := crawl.URLOf(address)
		if link != "" {
			all = append(all, link)
		}
	}
	// In a database in the folder notes, notes/a.md has the source a.md. So the pattern is tried without "notes".
	base := filepath.ToSlash(home.Base())
	for at, c := range pattern + "/" {
		if c == '/' && strings.HasSuffix(base, "/"+pattern[:at]) {
			all = append(all, cmp.Or(strings.TrimPrefix(pattern[at:], "/"), "**"))
		}
	}
	// Last, the pattern may fit at any depth, and then in any letter case.
	inner := strings.Trim(all[0], "/")
	atAnyDepth := func(glob string) string { return "{**/" + glob + ",**/" + glob + "/**}" }
	return append(all, atAnyDepth(inner), atAnyDepth(anyCase(inner)))
}

// anyCase returns a glob that fits in upper and lower case alike. What stands in brackets stays as it is.
func anyCase(glob string) string {
	var out strings.Builder
	inBrackets := false
	for _, r := range glob {
		inBrackets = r == '[' || inBrackets && r != ']'
		lower, upper := unicode.ToLower(r), unicode.ToUpper(r)
		if lower != upper && !inBrackets {
			fmt.Fprintf(&out, "[%c%c]", lower, upper)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// fitsAny reports whether a pattern fits some document. It first tries the sources that start as the pattern does,
// which mostly spares it from reading all records.
func fitsAny(db backend.Reader, pattern string) (bool, error) {
	matcher, err := filter.Compile(corpus.Filter{Source: pattern})
	if err != nil {
		return false, err
	}
	literal := pattern[:strings.IndexAny(pattern+"*", `*?[{\`)]
	for _, prefix := range slices.Compact([]string{literal, ""}) {
		for f, err := range db.Files(prefix) {
			if err != nil {
				return false, err
			}
			if !strings.HasPrefix(f.Source, prefix) {
				break
			}
			if len(f.Keys) > 0 && matcher.Match(corpus.Attributes{Source: f.Source}) {
				return true, nil
			}
		}
	}
	return false, nil
}

// These bound the examples in a warning.
const (
	maxExamples     = 10
	maxExampleBytes = 60
	// maxExamined is the number of documents that the examples are taken from.
	maxExamined = 5000
	// maxConditions is the number of a filter's conditions that get examples.
	maxConditions = 3
)

// folders returns the first few folders that hold documents, as far as their second level.
func folders(db backend.Reader) ([]string, error) {
	return examples(db, func(e *backend.Entry) []string {
		parts := strings.SplitAfter(userpath.Printable(string(e.Source)), "/")
		return []string{strings.Join(parts[:min(max(len(parts)-1, 1), 2)], "")}
	})
}

// examples returns the first few distinct values that documents have.
func examples(db backend.Reader, valuesOf func(*backend.Entry) []string) (values []string, _ error) {
	examined := 0
	for entry, err := range db.Entries("") {
		examined++
		if err != nil || examined > maxExamined || len(values) == maxExamples {
			return values, err
		}
		for _, value := range valuesOf(entry) {
			value = corpus.Shorten(value, maxExampleBytes)
			if len(values) < maxExamples && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	return values, nil
}

// resolveType changes a content type such as "slides", ".md" or "application/pdf" to what the database has.
func (n *Narrowing) resolveType(counts backend.Counts) {
	given := strings.ToLower(strings.TrimLeft(n.ContentType, "*."))
	if given == "" || counts.Documents == 0 || counts.ContentTypes[n.ContentType] > 0 {
		return
	}
	for _, word := range []string{given, strings.TrimSuffix(given, "s"), path.Base(given), path.Dir(given)} {
		meant := cmp.Or(typesByWord[word], word)
		if counts.ContentTypes[meant] > 0 {
			n.ContentType = meant
			return
		}
		extension := cmp.Or(extensionsByWord[word], word)
		if counts.Extensions["."+extension] > 0 && n.Source == "" {
			n.ContentType = ""
			n.Source = "*." + anyCase(extension)
			return
		}
	}
	types := slices.Sorted(maps.Keys(counts.ContentTypes))
	n.warn("content_type %q fits no document; there are %s", n.ContentType, strings.Join(types, ", "))
}

// ExplainEmpty adds a warning that says why a filter admits nothing, unless there is one or it admits something.
func (n *Narrowing) ExplainEmpty(db backend.Reader) error {
	matcher, err := filter.Compile(n.Filter)
	if err != nil || len(n.Warnings) > 0 || matcher.AdmitsAll() || db.State().Counts.Documents == 0 {
		return err
	}
	var dates []string
	for entry, err := range db.Entries("") {
		if err != nil || matcher.Match(entry.Attributes()) {
			return err
		}
		dates = append(dates, filter.DateOf(entry.Attributes()).Format(time.DateOnly))
	}

	hints := []string{"no document passes the filters"}
	if n.After+n.Before != "" && len(dates) > 0 {
		hints = append(hints, fmt.Sprintf("the dates run from %s to %s", slices.Min(dates), slices.Max(dates)))
	}
	for _, condition := range n.Conditions[:min(len(n.Conditions), maxConditions)] {
		hint, err := describeKey(db, condition.Key)
		if err != nil {
			return err
		}
		hints = append(hints, hint)
	}
	n.warn("%s", strings.Join(slices.Compact(hints), "; "))
	return nil
}

// describeKey gives some values that a key of the metadata has, or else the keys that there are.
func describeKey(db backend.Reader, key string) (string, error) {
	values, err := examples(db, func(e *backend.Entry) (texts []string) {
		list, isList := e.Metadata[key].([]any)
		if !isList && e.Metadata[key] != nil {
			list = []any{e.Metadata[key]}
		}
		for _, value := range list {
			texts = append(texts, fmt.Sprint(value))
		}
		return texts
	})
	if len(values) > 0 || err != nil {
		return fmt.Sprintf("%s has the values %s", key, strings.Join(values, ", ")), err
	}
	keys, err := examples(db, func(e *backend.Entry) []string { return slices.Sorted(maps.Keys(e.Metadata)) })
	return "the keys of the metadata are: " + cmp.Or(strings.Join(keys, ", "), "none"), err
}
