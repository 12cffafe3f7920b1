package source

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/find"
)

// walk lists the files and folders under governor, the root whose globs and ignore rules apply to them.
func (l *lister) walk(ctx context.Context, governor string) error {
	opts := l.tree.Rules(governor)
	opts.Enter = l.Observer.Enter
	opts.Consult = l.Observer.Consult
	if !slices.Contains(l.walks[governor], governor) {
		opts.Only = l.walks[governor]
	}
	opts.Empty = func(dir string) {
		info, err := os.Stat(dir)
		if err == nil {
			l.out.EmptyFolders[l.home.Source(dir)] = stampOf(info).Device
		}
	}

	err := find.Walk(ctx, governor, opts, func(e find.Entry) error {
		l.add(e, governor)
		return nil
	})
	if err != nil && ctx.Err() == nil {
		l.add(find.Entry{Path: governor, Err: err}, governor)
	}
	return ctx.Err()
}

// add gives a file or folder its verdict. If an ignore rule, a glob or the like skips it, the walk has said so in Skip.
func (l *lister) add(e find.Entry, governor string) {
	id := l.home.Source(e.Path)
	if e.Err != nil {
		cause := unreadable(e.Err).Error()
		l.hold(e.Path, Traits{Reason: id + " " + cause})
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
		// A deleted file comes back if the request names it, or names a folder whose globs include it by its very name.
		includedByName := e.Named && e.Path != governor
		item.Named = e.Named
		item.Revive = l.named[e.Path] || includedByName && l.named.Holds(e.Path)
		item.Traits = l.traitsAt(e.Path)
		if asText {
			own := *item.Traits
			own.Extension = textExtension
			item.Traits = &own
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
	// A stub does not tell whether it stands for a file or a folder, so both are held.
	l.hold(e.Path, Traits{Reason: id + " is " + find.InCloud})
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
	item.Traits = &Traits{Reason: reason}
	switch {
	case reason == find.Duplicate:
		// The file is indexed under another name. Without an item, any record under this one counts as vanished.
	case e.Dir:
		l.judgeBelow(e.Path, item)
	default:
		l.out.Items = append(l.out.Items, item)
	}
	l.count(e.Path, reason)
}

// count adds a path to those that the reply calls skipped.
func (l *lister) count(path, reason string) {
	l.out.Skipped = append(l.out.Skipped, Problem{l.home.Source(path), reason})
	a := l.areaAround(path)
	if a != nil {
		a.skipped[reason]++
	}
}

// traitsAt returns the traits of a wanted file, which has the metadata of the nearest root.
func (l *lister) traitsAt(path string) *Traits {
	nearest := l.tree.Nearest(path)
	if l.traits[nearest] == nil {
		root, _ := l.tree.Root(nearest)
		traits := l.Traits
		traits.Metadata = root.Metadata
		l.traits[nearest] = &traits
	}
	return l.traits[nearest]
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
