package eval

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
)

// Against returns a set that puts questions to a database as it is. A label is
// a source, a doc id, a file's path, or the end of a source.
func Against(ctx context.Context, engine *host.Engine, questions []Question) (*Set, error) {
	list, err := engine.List(ctx, host.ListRequest{})
	if err != nil {
		return nil, err
	}
	names := indexLabels(list.Documents, engine.Base())
	set := &Set{engine: engine, Name: func(d host.Document) string { return d.Source }}
	resolved := map[string]string{}
	for _, q := range questions {
		grades := map[string]int{}
		for _, label := range q.expected() {
			if resolved[label] == "" {
				source, err := names.resolve(label)
				if err != nil {
					return nil, err
				}
				if source == "" {
					set.warn(fmt.Sprintf("the database has no document %q, so it counts as not found", label))
				}
				resolved[label] = cmp.Or(source, label)
			}
			grades[resolved[label]] = q.Grades[label]
		}
		q.Grades = grades
		set.Questions = append(set.Questions, q)
	}
	return set, nil
}

// labelIndex holds, for everything that a label might say, the sources that it fits best.
type labelIndex map[string][]string

func indexLabels(documents []host.Listing, base string) labelIndex {
	n := labelIndex{}
	depth := func(source string) int { return strings.Count(source, "/") }
	for _, d := range documents {
		full := d.Source
		if !filepath.IsAbs(full) {
			full = path.Join(filepath.ToSlash(base), full)
		}
		// Labels are usually relative to the folder that was ingested, so
		// "index.md" means docs/index.md and not docs/api/index.md.
		for _, end := range pathSuffixes(full) {
			fits := n[end]
			switch {
			case len(fits) == 0 || depth(d.Source) < depth(fits[0]):
				n[end] = []string{d.Source}
			case depth(d.Source) == depth(fits[0]) && d.Source != fits[len(fits)-1]:
				n[end] = append(fits, d.Source)
			}
		}
	}
	for _, d := range documents {
		n[d.DocID] = []string{d.Source}
		n[d.Source] = []string{d.Source}
	}
	return n
}

// pathSuffixes returns "a/b/c", "b/c" and "c" for "a/b/c".
func pathSuffixes(full string) []string {
	suffixes := []string{full}
	for i, c := range full {
		if c == '/' {
			suffixes = append(suffixes, full[i+1:])
		}
	}
	return suffixes
}

// resolve returns the source that a label means, or "" if it fits no document.
func (n labelIndex) resolve(label string) (string, error) {
	spellings := []string{label, path.Clean(filepath.ToSlash(label))}
	file, err := filepath.Abs(label)
	if err == nil {
		file, err = filepath.EvalSymlinks(file)
	}
	if err == nil {
		spellings = append(spellings, filepath.ToSlash(file))
	}

	for _, name := range spellings {
		fits := n[name]
		if len(fits) == 1 {
			return fits[0], nil
		}
		if len(fits) > 1 {
			return "", fault.Invalid("Write more of the path in the questions file.",
				"the label %q fits both %s and %s", label, fits[0], fits[1])
		}
	}
	return "", nil
}
