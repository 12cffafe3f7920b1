package source

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// Sharing is what a request says about the paths that it names.
type Sharing struct {
	Paths []access.Grant
	// Include and Exclude, unless nil, replace the stored globs.
	Include, Exclude []string
	// Metadata, unless nil, replaces what is attached. With AddMetadata, it is added to that.
	Metadata    map[string]any
	AddMetadata bool
	ByAssistant bool
}

// Share records the paths of a request among the roots in the settings.
//
// A new root inside another starts with that one's options, so that naming a subfolder brings in nothing excluded.
// New options for a root reach the roots inside it, so that nothing excluded stays in because its folder was once named.
func Share(policy *access.Policy, s *backend.Settings, sharing Sharing) {
	tree := policy.Tree(*s)
	// Outer folders go first, so that what is said of an inner one stands.
	grants := slices.SortedStableFunc(slices.Values(sharing.Paths), func(a, b access.Grant) int {
		return len(a.Path) - len(b.Path)
	})
	for _, grant := range grants {
		before := rootAt(policy, tree, grant)
		after := sharing.apply(before)
		tree.Set(grant.Path, after)
		if !userpath.IsFolder(grant.Path) {
			continue
		}
		for _, path := range tree.Paths() {
			if path != grant.Path && userpath.Within(grant.Path, path) {
				sharing.passDown(tree, grant.Path, before, after, path)
			}
		}
	}
	s.Roots = tree.Roots()
}

// rootAt returns the root at a path as it is before a request's options, and makes it if there is none.
func rootAt(policy *access.Policy, tree *access.Tree, grant access.Grant) backend.Root {
	root, known := tree.Root(grant.Path)
	if !known {
		outer, _ := tree.Root(tree.Nearest(grant.Path))
		root = backend.Root{
			Source:   backend.Name(policy.Home.Source(grant.Path)),
			Origin:   policy.Home.Origin,
			Metadata: outer.Metadata,
		}
		root.AssistantKeys = outer.AssistantKeys
	}
	switch {
	case root.ByUser:
	case policy.IsAssistant():
		root.Under = backend.Name(policy.Home.Source(grant.Under))
	default:
		inherited := tree.Globs(grant.Path)
		root.Include, root.Exclude = inherited.Include, inherited.Exclude
		root.ByUser, root.Under = true, ""
	}
	return root
}

func (s Sharing) apply(root backend.Root) backend.Root {
	if s.Include != nil {
		root.Include = s.Include
	}
	if s.Exclude != nil {
		root.Exclude = s.Exclude
	}
	s.attach(&root)
	return root
}

// attach gives a root the metadata of the request. An assistant cannot change a value that the user has set.
func (s Sharing) attach(root *backend.Root) {
	if s.Metadata == nil {
		return
	}
	metadata, assistants := map[string]any{}, map[string]bool{}
	if s.AddMetadata {
		maps.Copy(metadata, root.Metadata)
		for _, key := range root.AssistantKeys {
			assistants[key] = true
		}
	}
	for key, value := range s.Metadata {
		_, isSet := metadata[key]
		switch {
		case !s.ByAssistant:
			metadata[key] = value
			delete(assistants, key)
		case !isSet || assistants[key]:
			metadata[key] = value
			assistants[key] = true
		}
	}
	root.Metadata, root.AssistantKeys = metadata, slices.Sorted(maps.Keys(assistants))
}

// passDown brings the root at an inner path into line with the change of an outer one from before to after.
func (s Sharing) passDown(tree *access.Tree, outer string, before, after backend.Root, inner string) {
	root, _ := tree.Root(inner)
	s.attach(&root)

	relative, _ := filepath.Rel(outer, inner)
	isExcludedBy := func(r backend.Root) bool {
		return find.Options{Exclude: r.Exclude}.Excludes(filepath.ToSlash(relative))
	}
	isNamedFile := root.ByUser && !userpath.IsFolder(inner)
	if isExcludedBy(after) && !isExcludedBy(before) && !isNamedFile {
		tree.Drop(inner)
		return
	}

	was, now := access.GlobsBelow(before, outer, inner), access.GlobsBelow(after, outer, inner)
	if root.ByUser && !slices.Equal(was.Exclude, now.Exclude) {
		isInherited := func(glob string) bool { return slices.Contains(was.Exclude, glob) }
		root.Exclude = append(slices.DeleteFunc(slices.Clone(root.Exclude), isInherited), now.Exclude...)
	}
	// A folder that was shared whole is not narrowed by what is included around it.
	if root.ByUser && len(was.Include) > 0 && slices.Equal(root.Include, was.Include) {
		root.Include = now.Include
	}
	tree.Set(inner, root)
}
