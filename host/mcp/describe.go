package mcp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/internal/userpath"
)

const searchUsage = "Finds passages by meaning and by exact words, best first, each with a citation. " +
	"read_document opens any citation, also those in more. A score under 0.3 is probably unrelated."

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

// announceChange tells clients whose description of search is out of date.
func (s *server) announceChange(ctx context.Context) {
	if seen := s.described.Load(); seen != nil && ctx.Err() == nil {
		if now := s.searchDescription(ctx); now != *seen && s.described.CompareAndSwap(seen, &now) {
			s.SendNotificationToAllClients(mcp.MethodNotificationToolsListChanged, nil)
		}
	}
}

// announceChanges notices what other processes do. It waits for a pause, or a long ingest would have clients list the tools every second.
func (s *server) announceChanges(ctx context.Context) {
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for last := ""; ; {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		if seen := s.described.Load(); seen != nil {
			now := s.searchDescription(ctx)
			if now == last && now != *seen {
				s.announceChange(ctx)
			}
			last = now
		}
	}
}

func (s *server) searchDescription(ctx context.Context) string {
	stats, err := s.engine.Stats(ctx)
	if err != nil {
		// A call will give the error in full.
		return "[TEXT MODE] Search the user's documents. " + searchUsage
	}
	for _, engine := range s.engines[1:] {
		if other, err := engine.Stats(ctx); err == nil {
			stats.TotalDocuments += other.TotalDocuments
			stats.Paths, stats.Description = append(stats.Paths, other.Paths...), stats.Description+" "+other.Description
			for extension, n := range other.FileTypes {
				stats.FileTypes[extension] += n
			}
		}
	}
	return describe(stats, s.paths, s.GetTool("ingest") != nil)
}

// describe tells a model when to search. A model obeys a tool's description, so
// no word of a document enters it: only counts, extensions, the names of the
// ingested folders and what the user wrote as the database's description.
func describe(stats *host.Stats, serving []string, canIngest bool) string {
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
		if userpath.IsFolder(path) {
			folders = append(folders, filepath.Base(path))
		}
	}
	if names := plainList(folders, 40); names != "" {
		fmt.Fprintf(&b, " from %s", names)
	}
	b.WriteString(". ")
	if about := strings.Join(strings.Fields(stats.Description), " "); about != "" {
		fmt.Fprintf(&b, "About: %s. ", strings.TrimSuffix(rpc.Prefix(about, 600), "."))
	}
	if stats.Mode == "multimodal" {
		b.WriteString("Text queries also find its images, which come with the results. ")
	}
	// Many clients list the tools once, at the start, and never again.
	if isIndexing(stats) {
		b.WriteString("Indexing is under way, so there may be more by now. ")
	} else if stats.TotalDocuments == 0 && canIngest {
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
