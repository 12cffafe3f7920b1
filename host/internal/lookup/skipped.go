package lookup

import (
	"strings"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// Remedy says what the user can do to have a file read that is skipped for a reason.
func Remedy(reason string) string {
	switch reason {
	case find.GitIgnored, find.GitExcluded, find.GitGlobal:
		return "Put !NAME in .anoleignore, or ingest the file by name."
	case find.AnoleIgnored:
		return "Change the rule in .anoleignore, or ingest the file by name."
	case find.Excluded, find.NotIncluded:
		return "Ingest its folder with other globs, or the file by name."
	case find.LeavesRoot, find.LinksToSkipped:
		return "Ingest the link's target."
	case find.Duplicate:
		return "It is indexed under its real path."
	case find.BrokenLink, find.NotRegular:
		return "Put a regular file in its place."
	case access.PartOfSite:
		return "List it in the site's index."
	}
	switch {
	case strings.HasPrefix(reason, "no loader"):
		return "Convert it, or install a loader for it with anole plugin install."
	case strings.Contains(reason, "--mode multimodal"):
		return "Ingest with --mode multimodal."
	}
	return "Ingest it by name with anole ingest."
}

// Skipped explains a name that fits no document, if a file of that name is passed over. Otherwise it returns nil.
// The snapshot must be of the whole database.
func Skipped(policy *access.Policy, s settings.Snapshot, name string) error {
	loaders, _ := s.Plugins.Loaders(s.Config) // Without them, only the skip rules are asked.
	for _, path := range []string{policy.Home.Path(name), userpath.Real(name)} {
		reason, isShared := policy.WhySkipped(s.Settings, path)
		// An assistant is told of a rule whether or not the file exists, so that it cannot probe for files.
		isTold := userpath.Exists(path) || reason != "" && policy.IsAssistant()
		if !isShared || !isTold {
			continue
		}
		if reason == "" {
			_, reason = loaders.Match(policy.Home.Source(path))
		}
		if reason != "" {
			err := fault.New(fault.NotFound, "the database has no document %q, because such a file is skipped: %s",
				name, reason)
			return fault.Fix(err, "Only the user can change that. "+Remedy(reason))
		}
	}
	return nil
}
