package browse

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

const (
	// maxFacets is the length of each list. People pick from it by typing, so it may be longer than a menu.
	maxFacets = 500
	// maxFacetBytes leaves out values such as a summary, which nobody would filter by.
	maxFacetBytes = 80
)

// Facets are the values that documents can be filtered by, each list with the most common first.
type Facets struct {
	Folders []Facet `json:"folders"`
	// Conditions are written KEY=VALUE.
	Conditions []Facet `json:"conditions"`
}

// Facet is a value for a filter, and the number of documents that have it.
type Facet struct {
	Value     string `json:"value"`
	Documents int    `json:"documents"`
}

// CountFacets goes through all the documents of a database.
func CountFacets(ctx context.Context, db backend.Viewer) (*Facets, error) {
	var folders, conditions map[string]int
	err := db.View(ctx, func(db backend.Reader) error {
		folders = map[string]int{}
		conditions = map[string]int{}
		for entry, err := range db.Entries("") {
			if err != nil {
				return err
			}
			countFolders(folders, userpath.Printable(string(entry.Source)))
			for key, value := range entry.Metadata {
				countConditions(conditions, key, value)
			}
		}
		return nil
	})
	return &Facets{Folders: mostCommon(folders), Conditions: mostCommon(conditions)}, err
}

// countFolders counts every folder above a source. That of an address ends with its host.
func countFolders(counts map[string]int, source string) {
	for {
		folder, _ := path.Split(source)
		source = strings.TrimSuffix(folder, "/")
		if source == "" || strings.HasSuffix(source, "/") {
			return
		}
		counts[source]++
	}
}

func countConditions(counts map[string]int, key string, value any) {
	switch value := value.(type) {
	case nil:
	case []any:
		for _, item := range value {
			countConditions(counts, key, item)
		}
	case map[string]any:
		for inner, item := range value {
			countConditions(counts, key+"."+inner, item)
		}
	default:
		text := fmt.Sprint(value)
		if text != "" && len(text) <= maxFacetBytes && !strings.Contains(text, "\n") {
			counts[key+"="+text]++
		}
	}
}

// CommonestFirst returns the values that have been counted, from the highest count down and then in order.
func CommonestFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
}

func mostCommon(counts map[string]int) []Facet {
	values := CommonestFirst(counts)
	facets := []Facet{}
	for _, value := range values[:min(len(values), maxFacets)] {
		facets = append(facets, Facet{Value: value, Documents: counts[value]})
	}
	return facets
}
