package source

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/find"
)

// This file gives each file in a folder one of four verdicts. Package plan then decides what follows from it.
//
//	Wanted       It belongs in the database.
//	Skipped      A rule keeps it out: package find has named the rule, or the file's loader is turned off.
//	NoLoader     No plugin reads its type.
//	Unreachable  It cannot be looked at just now, because of an error or because it is only in the cloud.

// walk lists the files and folders under rulesRoot, the ingested folder whose globs and ignore rules apply to them.
func (l *lister) walk(ctx context.Context, rulesRoot string) error {
	opts := l.tree.Rules(rulesRoot)
	opts.Observer = l.Observer
	if !slices.Contains(l.walks[rulesRoot], rulesRoot) {
		opts.Only = l.walks[rulesRoot]
	}
	opts.Empty = func(dir string) {
		info, err := os.Stat(dir)
		if err == nil {
			l.out.EmptyFolders[l.home.Source(dir)] = stampOf(info).Device
		}
	}

	err := find.Walk(ctx, rulesRoot, opts, func(e find.Entry) { l.add(e, rulesRoot) })
	if err != nil && ctx.Err() == nil {
		l.add(find.Entry{Path: rulesRoot, Err: err}, rulesRoot)
	}
	return ctx.Err()
}

// add gives a file or folder its verdict. If an ignore rule, a glob or the like skips it, the walk has said so in Skip.
func (l *lister) add(e find.Entry, rulesRoot string) {
	id := l.home.Source(e.Path)
	if e.Err != nil {
		cause := unreadable(e.Err).Error()
		l.addUnreachable(e.Path, Details{Reason: id + " " + cause})
		l.out.Errors = append(l.out.Errors, Problem{id, cause})
		return
	}
	if e.Skip == find.InCloud {
		l.addPlaceholder(e, id)
		return
	}
	if e.Skip != "" {
		l.skip(e, Item{ID: id, Verdict: Skipped}, e.Skip)
		return
	}

	item := Item{ID: id, Version: stampOf(e.Info)}
	loader, whyOff := l.loaders.Match(id)
	asText := loader == nil && whyOff == "" && l.mayBeText(e.Path)
	if asText {
		loader = l.loaders.For(id + textExtension)
	}
	switch {
	case whyOff != "":
		item.Verdict = Skipped
		l.skip(e, item, whyOff)
	case loader == nil:
		item.Verdict = NoLoader
		l.skip(e, item, NoLoaderFor(id))
	default:
		// A file that `anole delete` has taken out comes back if the request names it, or names a folder whose globs
		// include it by its very name.
		includedByName := e.Named && e.Path != rulesRoot
		item.Named = e.Named
		item.Revive = l.named[e.Path] || includedByName && l.named.Holds(e.Path)
		item.Details = l.detailsAt(e.Path)
		if asText {
			own := *item.Details
			own.Extension = textExtension
			item.Details = &own
		}
		l.out.Items = append(l.out.Items, item)
	}
}

// addPlaceholder keeps the documents of a file that is only in the cloud, unless its loader has been turned off.
func (l *lister) addPlaceholder(e find.Entry, id string) {
	_, whyOff := l.loaders.Match(id)
	if whyOff != "" && !e.Dir {
		l.skip(e, Item{ID: id, Verdict: Skipped}, whyOff)
		return
	}
	// A stub does not tell whether it stands for a file or a folder, so both are taken to be unreachable.
	l.addUnreachable(e.Path, Details{Reason: id + " is " + find.InCloud})
	l.count(e.Path, find.InCloud)
}

const textExtension = ".txt"

// mayBeText reports whether a file without a loader is to be read as plain text. It must have been added on its own,
// with a doc id chosen for it, and not be of a binary format that is known to have no loader.
func (l *lister) mayBeText(file string) bool {
	root, _ := l.tree.Root(file)
	return root.AsText && newerFormats[strings.ToLower(path.Ext(file))] == ""
}

// skip lists an item that is not wanted, with the reason.
func (l *lister) skip(e find.Entry, item Item, reason string) {
	item.Details = &Details{Reason: reason}
	switch {
	case reason == find.Duplicate:
		// The file is indexed under another name. Without an item, any record under this one counts as vanished.
	case e.Dir:
		l.setVerdictBelow(e.Path, item)
	default:
		l.out.Items = append(l.out.Items, item)
	}
	l.count(e.Path, reason)
}

// count adds a path to those that the reply calls skipped.
func (l *lister) count(path, reason string) {
	l.out.Skipped = append(l.out.Skipped, Problem{l.home.Source(path), reason})
	root := l.rootAround(path)
	if root != nil {
		root.skipped[reason]++
	}
}

// detailsAt returns the details of a wanted file. It has the metadata of the nearest root, which is the
// innermost ingested folder around it.
func (l *lister) detailsAt(path string) *Details {
	nearest := l.tree.Nearest(path)
	if l.details[nearest] == nil {
		root, _ := l.tree.Root(nearest)
		details := l.Details
		details.Metadata = root.Metadata
		l.details[nearest] = &details
	}
	return l.details[nearest]
}

// newerFormats has what to save a file as, by the extension of a format that no stock loader reads.
var newerFormats = map[string]string{
	".xlsb": ".xlsx", ".pages": ".docx", ".numbers": ".xlsx", ".wpd": ".docx", ".pst": ".mbox",
}

// NoLoaderFor returns the reason to report for a file that no loader matches.
func NoLoaderFor(id string) string {
	const longestExtension = 12
	extension := strings.ToLower(path.Ext(id))
	switch {
	case newerFormats[extension] != "":
		return "no loader for " + extension + " files; save them as " + newerFormats[extension]
	case len(extension) > 1 && len(extension) <= longestExtension:
		return "no loader for " + strings.ToValidUTF8(extension, "?") + " files"
	}
	return "no loader for this kind of file"
}
