package access

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/placeholder"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// maxRootsShown bounds the list of roots in an error.
const maxRootsShown = 20

// A Grant is a path that the caller is allowed to ingest.
type Grant struct {
	// Name is the path as the caller wrote it, and Path the real one. It need not exist.
	Name, Path string
	// Under is set for an assistant. It is the root whose skip rules the path has passed.
	Under string
}

// Resolve turns the paths of a request into real ones, without duplicates, and refuses any that the caller may not
// ingest. The settings must be the whole database's.
func (p *Policy) Resolve(s backend.Settings, names []string) ([]Grant, error) {
	var grants []Grant
	seen := map[string]bool{}
	for _, name := range names {
		if strings.TrimSpace(name) == "" || strings.ContainsRune(name, 0) {
			return nil, fault.Invalid("Give the path of a file or a folder.", "%q is not a path", name)
		}
		grant := Grant{Name: name, Path: userpath.RealTyped(name)}
		if p.assistant {
			var err error
			grant, err = p.resolveForAssistant(s, name)
			if err != nil {
				return nil, err
			}
		}
		if !seen[grant.Path] {
			seen[grant.Path] = true
			grants = append(grants, grant)
		}
	}
	return grants, nil
}

// Reach returns the paths that a sync or a rebuild is to look at for this caller.
func (p *Policy) Reach(s backend.Settings) (paths []string) {
	switch {
	case p.scope != nil:
		return p.roots
	case p.assistant:
		return p.assistantRoots(s)
	}
	for _, root := range p.Home.Roots(s) {
		paths = append(paths, p.Home.RootPath(root))
	}
	return paths
}

// namedRoots returns the real paths that the user has named for an assistant, to this process or earlier.
func (p *Policy) namedRoots(s backend.Settings) []string {
	roots := slices.Clone(p.roots)
	if p.scope != nil {
		return roots
	}
	given := userpath.NewSet(roots...)
	for _, root := range p.Home.Roots(s) {
		path := userpath.Real(p.Home.RootPath(root))
		if root.ByUser && !given[path] && p.Trust.MayRead(path) {
			roots = append(roots, path)
		}
	}
	return roots
}

// assistantRoots returns the folders under which an assistant may ingest.
func (p *Policy) assistantRoots(s backend.Settings) []string {
	roots := p.namedRoots(s)
	if p.workingFolder != "" && !slices.Contains(roots, p.workingFolder) {
		roots = append(roots, p.workingFolder)
	}
	return roots
}

// resolveForAssistant refuses a path that lies outside the assistant's roots, or that the rules there skip.
func (p *Policy) resolveForAssistant(s backend.Settings, name string) (Grant, error) {
	roots := p.assistantRoots(s)
	allowed := userpath.NewSet(roots...)
	isUsable := func(path string) bool { return allowed.Holds(path) && userpath.Exists(path) }
	path := userpath.RealTyped(name)
	// An assistant sees sources in replies, but not the server's working folder, so the name may be a source.
	asSource := userpath.RealTyped(p.Home.Path(name))
	if !isUsable(path) && isUsable(asSource) {
		path = asSource
	}
	if !allowed.Holds(path) {
		err := fault.New(fault.OutsideRoots, "%s is outside the folders that this server may read", name)
		return Grant{}, fault.Fix(err,
			"Use a path under one of the options, or ask the user to start the server with --root DIR.",
			roots[:min(len(roots), maxRootsShown)]...)
	}

	tree := p.Tree(s)
	// The rules of the nearest root that the user has named apply. The working folder counts only if there is none,
	// since nobody has named it.
	under := deeper(userpath.NewSet(p.namedRoots(s)...).Nearest(path), tree.NearestByUser(path))
	if under == "" {
		under = p.workingFolder
	}
	// A server's root may lie inside a folder that the user has ingested. That folder's rules then still apply, unless
	// the user gave the root although those rules skip it.
	if !tree.hasOwnRules(under) && (tree.isOverruled(under) || tree.IsCovered(under)) {
		under = tree.NearestByUser(under)
	}
	folder := p.Limit(tree, path)
	if Excludes(p.exclude, folder, path) {
		return Grant{}, skipped(name, find.Excluded)
	}
	return Grant{Name: name, Path: path, Under: under}, checkNotSkipped(tree, under, path, name)
}

// WhySkipped returns the rule that keeps a real path out of the database, or "". It reports false for a path that is
// under no root that the caller sees. The settings must be the whole database's.
func (p *Policy) WhySkipped(s backend.Settings, path string) (reason string, isShared bool) {
	tree := p.Tree(s)
	rulesRoot := tree.RulesRoot(path)
	if rulesRoot == "" || !p.isIn(p.scope, p.Home.Source(path)) || !p.Trust.MayRead(tree.Nearest(path)) {
		return "", false
	}
	reason, err := find.WhySkipped(rulesRoot, path, tree.Rules(rulesRoot))
	return reason, err == nil
}

// checkNotSkipped refuses a path that a walk of the root above it would pass over.
func checkNotSkipped(tree *Tree, root, path, name string) error {
	reason := tree.Closed(path)
	if reason == PartOfSite {
		return fault.Fix(fault.New(fault.OutsideRoots, "%s is %s", name, reason), "Call reload_catalog.")
	}
	if reason == "" {
		var err error
		reason, err = find.WhySkipped(root, path, tree.Rules(root))
		if err != nil {
			return fault.Invalid("Ask the user to check the folder.", "cannot ingest %s: %w", name, err)
		}
	}
	if reason == "" && path != root && startsWithPrivateKey(path) {
		reason = find.Secret
	}
	if reason == "" {
		return nil
	}
	return skipped(name, reason)
}

func skipped(name, reason string) error {
	err := fault.New(fault.OutsideRoots, "%s is skipped (%s), and only the user can name such a file", name, reason)
	return fault.Fix(err, SkippedRemedy)
}

// SkippedRemedy is what an assistant is told to do about a file that only the user may add.
const SkippedRemedy = "If it should be searched, ask the user to run anole ingest on it."

// startsWithPrivateKey lets a key file be refused at once. An ingest searches the whole file, and would skip it anyway.
func startsWithPrivateKey(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !userpath.IsFile(info) || placeholder.Is(info) {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	const sampleSize = 64 << 10
	start, _ := io.ReadAll(io.LimitReader(f, sampleSize))
	return find.HoldsPrivateKey(start)
}
