package mcp

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/browse"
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

// announceChange notifies the clients if the description of search has changed since they saw it.
func (s *server) announceChange(ctx context.Context) {
	seen := s.described.Load()
	if seen == nil || ctx.Err() != nil {
		return
	}
	now := s.searchDescription(ctx)
	if now != *seen && s.described.CompareAndSwap(seen, &now) {
		s.SendNotificationToAllClients(mcp.MethodNotificationToolsListChanged, nil)
	}
}

// announceChanges polls for changes that other processes make. It announces one only when the description has stayed
// the same for a second, or a long ingest would make clients list the tools again and again.
func (s *server) announceChanges(ctx context.Context) {
	tick := time.Tick(time.Second)
	var previous string
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		seen := s.described.Load()
		if seen == nil {
			continue
		}
		now := s.searchDescription(ctx)
		if now == previous && now != *seen {
			s.announceChange(ctx)
		}
		previous = now
	}
}

func (s *server) searchDescription(ctx context.Context) string {
	stats, err := s.engine.Stats(ctx)
	if err != nil {
		// The list of tools must not fail. A call of search will report the error.
		return "[TEXT MODE] Search the user's documents. " + searchUsage
	}
	for _, engine := range s.engines[1:] {
		other, err := engine.Stats(ctx)
		if err != nil {
			continue
		}
		stats.TotalDocuments += other.TotalDocuments
		stats.Paths = append(stats.Paths, other.Paths...)
		stats.Description += " " + other.Description
		for extension, n := range other.FileTypes {
			stats.FileTypes[extension] += n
		}
	}
	return describe(stats, s.indexer.Paths, s.GetTool("ingest") != nil)
}

// These keep the description of search within what clients accept.
const (
	maxNames           = 8
	maxModeLength      = 12
	maxExtensionLength = 10
	maxFolderLength    = 40
	maxAboutLength     = 600
)

// describe returns the description of search, which tells an assistant when to use it. An assistant obeys a tool's
// description, so no word of a document may enter it. It has only counts, extensions, the names of the ingested
// folders, and what the user wrote as the database's description.
func describe(stats *host.Stats, serving []string, canIngest bool) string {
	var b strings.Builder
	mode := strings.ToUpper(sanitize(stats.Mode, maxModeLength))
	fmt.Fprintf(&b, "[%s MODE] Search the user's knowledge base of %d document", mode, stats.TotalDocuments)
	if stats.TotalDocuments != 1 {
		b.WriteString("s")
	}

	extensions := joinSanitized(browse.CommonestFirst(stats.FileTypes), maxExtensionLength)
	if extensions != "" {
		fmt.Fprintf(&b, " (%s)", extensions)
	}

	var folders []string
	for _, path := range slices.Concat(serving, stats.Paths) {
		if userpath.IsFolder(path) {
			folders = append(folders, filepath.Base(path))
		}
	}
	folderNames := joinSanitized(folders, maxFolderLength)
	if folderNames != "" {
		fmt.Fprintf(&b, " from %s", folderNames)
	}
	b.WriteString(". ")

	about := strings.Join(strings.Fields(stats.Description), " ")
	if about != "" {
		fmt.Fprintf(&b, "About: %s. ", strings.TrimSuffix(rpc.Prefix(about, maxAboutLength), "."))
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

// joinSanitized joins the first few distinct names.
func joinSanitized(names []string, width int) string {
	var shown []string
	for _, name := range names {
		name = sanitize(name, width)
		if name != "" && len(shown) < maxNames && !slices.Contains(shown, name) {
			shown = append(shown, name)
		}
	}
	return strings.Join(shown, ", ")
}

// sanitize shortens a name, and removes the characters with which it could pass for markup or for our own text.
func sanitize(name string, width int) string {
	return fmt.Sprintf("%.*s", width, strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ._-", r) {
			return r
		}
		return -1
	}, name))
}
