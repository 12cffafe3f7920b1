package ingest

import (
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/host/internal/role"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
	"github.com/anole/anole/sdk"
)

// A loader turns bytes into documents, with the plugins of one state of the settings.
type loader struct {
	config       config.Config
	plugins      *stages.Registry
	loaders      stages.Loaders
	transformers stages.Rules
	// chunkers end with the one for all other files.
	chunkers stages.Rules
	// pluginsFingerprint identifies all of these plugins, and the files that each takes.
	pluginsFingerprint string
	// lastMatch is the latest answer of [loader.match].
	lastMatch atomic.Pointer[loaderMatch]

	home location.Home
	// treeMu guards tree, which caches what it learns from git.
	treeMu sync.Mutex
	tree   *access.Tree
	// roots has the paths that were ingested.
	roots userpath.Set
	warn  func(string)

	// callsFallbacks says that a fallback loader is called at once. Otherwise its file is postponed.
	callsFallbacks bool
	// rereads says that a fallback is called even for bytes that it has read before.
	rereads bool
	// stored is the database in which to look for a fallback's earlier results.
	stored backend.Viewer
	// inspections has what each fallback can do on this machine, by its fingerprint.
	inspections map[string]inspection
	// vanished is what [vanishedWithFallbacks] has found.
	vanished map[string]string
}

// newLoader returns a loader for the present settings.
func (r *run) newLoader() (*loader, error) {
	now := r.now
	l := &loader{
		config: now.Config, plugins: now.Plugins, warn: r.report.warn,
		home: r.Access.Home, tree: r.Access.Tree(now.Settings), roots: userpath.Set{},
		stored: r.DB, inspections: map[string]inspection{},
		// Nobody searches the new database during a rebuild, so it gains nothing by putting slow files last.
		callsFallbacks: r.isRebuilding(), rereads: r.isRebuilding(),
	}
	for _, root := range now.Settings.Roots {
		l.roots[l.home.RootPath(root)] = true
	}

	var err error
	l.loaders, err = now.Plugins.Loaders(now.Config)
	if err != nil {
		return nil, err
	}
	l.transformers, err = now.Plugins.Rules(sdk.KindTransformer, now.Config.Transformers)
	if err != nil {
		return nil, err
	}
	chunkers := append(slices.Clip(now.Config.Chunkers), now.Config.Chunker)
	l.chunkers, err = now.Plugins.Rules(sdk.KindChunker, chunkers)
	if err != nil {
		return nil, err
	}

	for _, rule := range slices.Concat(l.transformers, l.chunkers) {
		l.warn(rule.Warning)
	}
	l.pluginsFingerprint = stages.Fingerprint(
		l.loaders.Fingerprint(), l.transformers.Fingerprint(), l.chunkers.Fingerprint())
	return l, nil
}

// stageFor returns the loader for the bytes at a path, or nil. An extension, if given, takes precedence over the path.
func (l *loader) stageFor(path, extension string) *stages.Stage {
	stage, _ := l.match(path + extension)
	if stage == nil && extension != "" {
		return l.loaders.For(path)
	}
	return stage
}

// A loaderMatch is a name with what [stages.Loaders.Match] returns for it.
type loaderMatch struct {
	name   string
	stage  *stages.Stage
	whyOff string
}

// match is [stages.Loaders.Match], and remembers its last answer. A match tries hundreds of globs, and all the messages
// of a mailbox have the same name.
func (l *loader) match(name string) (_ *stages.Stage, whyOff string) {
	last := l.lastMatch.Load()
	if last == nil || last.name != name {
		last = &loaderMatch{name: name}
		last.stage, last.whyOff = l.loaders.Match(name)
		l.lastMatch.Store(last)
	}
	return last.stage, last.whyOff
}

// chunkerFor returns the chunker for the document with a name in the file with a source. The last rule matches any.
func (l *loader) chunkerFor(source, name string) *stages.Stage {
	first := slices.IndexFunc(l.chunkers, func(rule stages.Rule) bool { return rule.Matches(name, source) })
	return l.chunkers[first].Stage
}

// roleOf tells from a file's path whether it is source code, a test, an example or the like. It goes by the path from
// the outermost root, so that ingesting a project's folder of tests as well does not turn them into source code. A file
// under no root, such as added text, has only its name.
func (l *loader) roleOf(source string) string {
	if backend.IsURL(source) {
		return role.Of(filepath.Base(source))
	}
	path := l.home.Path(source)
	top := filepath.Dir(path)
	for above := range userpath.Upwards(top) {
		if l.roots[above] {
			top = above
		}
	}
	return role.Of(filepath.ToSlash(path[len(top):]))
}

// inspection is a fallback's answer to prepare.
type inspection struct {
	abilities []string
	err       error
}
