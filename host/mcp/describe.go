package mcp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/anole/anole/host"
)

const searchUsage = "Finds passages by meaning and by exact words, best first, each with a citation to quote. " +
	"A score under 0.3 is probably unrelated."

// describeTools brings the description of search up to date whenever a client lists the tools.
func (s *server) describeTools(ctx context.Context, _ any, _ *mcp.ListToolsRequest, list *mcp.ListToolsResult) {
	for i := range list.Tools {
		if list.Tools[i].Name == searchTool {
			description := s.searchDescription(ctx)
			list.Tools[i].Description = description
			s.described.Store(&description)
		}
	}
}

// announceChange tells a client whose description of search is out of date.
func (s *server) announceChange(ctx context.Context) {
	if seen := s.described.Load(); seen != nil && ctx.Err() == nil && *seen != s.searchDescription(ctx) {
		s.mcp.SendNotificationToAllClients(mcp.MethodNotificationToolsListChanged, nil)
	}
}

func (s *server) searchDescription(ctx context.Context) string {
	stats, err := s.engine.Stats(ctx)
	if err != nil {
		// A call will give the error in full.
		return "[TEXT MODE] Search the user's documents. " + searchUsage
	}
	return describe(stats, s.paths)
}

// describe tells a model when to search. A model obeys a tool's description, so
// no word of a document enters it: only counts, extensions, the names of the
// ingested folders and what the user wrote as the database's description.
func describe(stats *host.Stats, serving []string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "[%s MODE] Search the user's knowledge base of %d document", strings.ToUpper(plain(stats.Mode, 12)), stats.TotalDocuments)
	if stats.TotalDocuments != 1 {
		b.WriteString("s")
	}
	types := slices.SortedFunc(maps.Keys(stats.FileTypes), func(a, b string) int {
		return cmp.Or(stats.FileTypes[b]-stats.FileTypes[a], strings.Compare(a, b))
	})
	if names := plainList(types, 10); names != "" {
		fmt.Fprintf(&b, " (%s)", names)
	}
	var folders []string
	for _, path := range slices.Concat(serving, stats.Paths) {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			folders = append(folders, filepath.Base(path))
		}
	}
	if names := plainList(folders, 40); names != "" {
		fmt.Fprintf(&b, " from %s", names)
	}
	b.WriteString(". ")
	if about := strings.Join(strings.Fields(stats.Description), " "); about != "" {
		fmt.Fprintf(&b, "About: %s. ", strings.TrimSuffix(prefix(about, 600), "."))
	}
	if stats.Mode == "multimodal" {
		b.WriteString("Text queries also find its images, which come with the results. ")
	}
	// Many clients list the tools once, at the start, and never again.
	if slices.ContainsFunc(stats.Jobs, func(j host.Job) bool { return j.State == running }) {
		b.WriteString("Indexing is under way, so there may be more by now. ")
	} else if stats.TotalDocuments == 0 {
		b.WriteString("Call ingest to add some. ")
	}
	return b.String() + searchUsage
}

// plainList joins the first few distinct names.
func plainList(names []string, width int) string {
	var shown []string
	for _, name := range names {
		if name = plain(name, width); name != "" && len(shown) < 8 && !slices.Contains(shown, name) {
			shown = append(shown, name)
		}
	}
	return strings.Join(shown, ", ")
}

// plain keeps of a name only what cannot pass for markup or a sentence of ours.
func plain(name string, width int) string {
	return fmt.Sprintf("%.*s", width, strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ._-", r) {
			return r
		}
		return -1
	}, name))
}
