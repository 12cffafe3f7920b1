// Package catalog reads site catalogs, which the code calls sites for short. A catalog is not a web site, but a folder
// with Markdown files under docs/, and an index of its pages in docs/public/_index.json. The index gives each page its
// URL and metadata, and says how hidden it is.
//
// Begin with [Site.Pages] in this file. bodies.go finds each page's Markdown file, and a [Catalog] is the sites that
// one process serves.
package catalog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/anole/anole/host/internal/placeholder"
	"github.com/anole/anole/internal/userpath"
)

// These bound the bytes of an index, and of a page's URL.
const (
	maxIndex = 64 << 20
	maxURL   = 2000
)

// Site is a folder with a list of its pages.
type Site struct {
	Label string
	// Folder is a real path.
	Folder string
}

// Docs returns the folder with the pages' Markdown files. A file in it is read only if the index lists it.
func (s Site) Docs() string { return userpath.Real(filepath.Join(s.Folder, "docs")) }

// Index returns the path of the site's index.
func (s Site) Index() string { return filepath.Join(s.Docs(), "public", "_index.json") }

// Pages reads the index. It returns the entries that can be used, and a fault for each other one. No error or fault
// quotes the file, which lists hidden pages too.
func (s Site) Pages() (pages []Page, faults []string, err error) {
	entries, err := readIndex(s.Index())
	if err != nil {
		return nil, nil, err
	}
	positions := map[string]int{}
	for i, entry := range entries {
		fields, _ := entry.(map[string]any)
		p := PageOf(s.Label, fields)
		first, isRepeat := positions[p.URL]
		switch {
		case p.URL == "" || len(p.URL) > maxURL:
			faults = append(faults, fmt.Sprintf("entry %d has no usable url", i+1))
		case isRepeat:
			pages[first].Hide = max(pages[first].Hide, p.Hide)
			faults = append(faults, fmt.Sprintf("entry %d repeats the url of an earlier one", i+1))
		default:
			positions[p.URL] = len(pages)
			pages = append(pages, p)
		}
	}
	return pages, faults, nil
}

// readIndex returns the entries of an index. Its errors leave out the path, which their reports name anyway.
func readIndex(file string) (entries []any, _ error) {
	if placeholder.IsAt(file) {
		return nil, placeholder.Err
	}
	info, err := os.Stat(file)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if !userpath.IsFile(info) || info.Size() > maxIndex {
		return nil, fmt.Errorf("it is not a file of at most %d MB", maxIndex>>20)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, errors.Unwrap(err)
	}

	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &entries)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("it is not valid JSON, from byte %d", syntax.Offset)
	}
	if err != nil || entries == nil {
		return nil, errors.New("it is not a JSON array")
	}
	return entries, nil
}
