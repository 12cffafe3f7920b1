package source

import (
	"maps"
	"slices"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// A RootRequest is the paths that an ingest names, with the options to store for them.
type RootRequest struct {
	Paths []access.Grant
	// Include and Exclude, unless nil, replace the stored globs.
	Include, Exclude []string
	// Metadata, unless nil, replaces what is attached. With AddMetadata, it is added to that.
	Metadata    map[string]any
	AddMetadata bool
	ByAssistant bool
	// AsText marks the paths, which are files, as [backend.Root.AsText] says.
	AsText bool
}

// AddRoots records the paths of a request among the roots in the settings.
//
// Suppose that notes/ is a root, and notes/work/ becomes one. The new root starts with the included globs and the
// metadata of notes/, and later changes to those of notes/ reach it too. Excluded globs are not copied, because
// [access.Tree.Globs] adds up those of all roots.
func AddRoots(policy *access.Policy, s *backend.Settings, req RootRequest) {
	tree := policy.Tree(*s)
	hasOptions := req.Include != nil || req.Exclude != nil || req.Metadata != nil
	// Outer folders go first, so that they do not overwrite what the request says of an inner one.
	grants := slices.SortedStableFunc(slices.Values(req.Paths), func(a, b access.Grant) int {
		return len(a.Path) - len(b.Path)
	})
	var paths []string
	for _, grant := range grants {
		paths = append(paths, grant.Path)
	}
	// A root whose letter case has changed keeps its options. The listing drops the old spelling, with its documents.
	for stored, present := range rootsInNewCase(tree, paths) {
		tree.Copy(stored, present)
	}

	for _, grant := range grants {
		if policy.IsAssistant() {
			policy.Limit(tree, grant.Path)
		} else {
			tree.ReplaceLimit(grant.Path, req.Include, req.Exclude)
		}
		before := rootAt(policy, tree, grant)
		after := req.apply(before)
		after.AsText = after.AsText || req.AsText
		tree.Set(grant.Path, after)
		if !hasOptions || !userpath.IsFolder(grant.Path) {
			continue
		}
		for _, path := range tree.Paths() {
			if path != grant.Path && userpath.Within(grant.Path, path) {
				req.passDown(tree, grant.Path, before, after, path)
			}
		}
	}
	tree.Store(s)
}

// rootAt returns the root at a path as it is before a request's options, and makes it if there is none.
func rootAt(policy *access.Policy, tree *access.Tree, grant access.Grant) backend.Root {
	root, known := tree.Root(grant.Path)
	if !known {
		outer, _ := tree.Root(tree.Nearest(grant.Path))
		root = backend.Root{
			Source:        backend.Name(policy.Home.Source(grant.Path)),
			Origin:        policy.Home.Origin,
			Metadata:      outer.Metadata,
			AssistantKeys: outer.AssistantKeys,
		}
	}
	switch {
	case policy.IsAssistant() && root.ByUser:
		root.ByTool = true
		return root
	case policy.IsAssistant():
		root.Under = backend.Name(policy.Home.Source(grant.Under))
		return root
	case !root.ByUser:
		// The user takes over a new root, or one that only an assistant had asked for.
		root.Include = nil
		root.Exclude = nil
		if tree.NearestByUser(grant.Path) != "" {
			root.Include = tree.Globs(grant.Path).Include
		}
		root.ByUser = true
		root.ByTool = known
		root.Under = ""
	}
	root.Yields = tree.IsCovered(grant.Path)
	return root
}

// apply returns a root with the globs and the metadata of the request.
func (r RootRequest) apply(root backend.Root) backend.Root {
	if r.Include != nil {
		root.Include = r.Include
	}
	if r.Exclude != nil {
		root.Exclude = r.Exclude
	}
	r.attach(&root)
	return root
}

// attach gives a root the metadata of the request. An assistant cannot change a value that the user has set.
func (r RootRequest) attach(root *backend.Root) {
	if r.Metadata == nil {
		return
	}
	metadata := map[string]any{}
	setByAssistant := map[string]bool{}
	if r.AddMetadata {
		maps.Copy(metadata, root.Metadata)
		for _, key := range root.AssistantKeys {
			setByAssistant[key] = true
		}
	}
	for key, value := range r.Metadata {
		_, isSet := metadata[key]
		switch {
		case !r.ByAssistant:
			metadata[key] = value
			delete(setByAssistant, key)
		case !isSet || setByAssistant[key]:
			metadata[key] = value
			setByAssistant[key] = true
		}
	}
	root.Metadata = metadata
	root.AssistantKeys = slices.Sorted(maps.Keys(setByAssistant))
}

// passDown brings the root at an inner path into line with the change of an outer one from before to after.
func (r RootRequest) passDown(tree *access.Tree, outer string, before, after backend.Root, inner string) {
	root, _ := tree.Root(inner)
	r.attach(&root)

	// The user's latest request wins: a new exclusion also holds for a folder that the user once named in spite of it.
	if root.ByUser && userpath.IsFolder(inner) && access.Excludes(r.Exclude, outer, inner) {
		root.Yields = true
	}

	was := access.GlobsBelow(before, outer, inner)
	now := access.GlobsBelow(after, outer, inner)
	// Only globs that the inner root has inherited follow the change. One that had none still includes everything.
	if root.ByUser && len(was.Include) > 0 && slices.Equal(root.Include, was.Include) {
		root.Include = now.Include
	}
	tree.Set(inner, root)
}
