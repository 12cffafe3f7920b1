package ingest

import (
	"cmp"
	"slices"

	"github.com/anole/anole/host/internal/role"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
)

// fingerprintVersion goes up when the host itself makes other documents of the same plugin output.
const fingerprintVersion = 1

// stageFor returns the plugin that reads the bytes at a path, or nil. An extension comes before the path's own.
func (l *loader) stageFor(path, extension string) *stages.Stage {
	if extension == "" {
		return l.loaders.For(path)
	}
	return cmp.Or(l.loaders.For(path+extension), l.loaders.For(path))
}

// chunkerFor returns the chunker of a document with a name, which is in a file.
func (l *loader) chunkerFor(source, name string) *stages.Stage {
	first := slices.IndexFunc(l.chunkers, func(rule stages.Rule) bool { return rule.Matches(name, source) })
	return l.chunkers[first].Stage
}

// recipe identifies everything but the bytes that goes into a record's documents.
func (l *loader) recipe(f *backend.File) string {
	stage := l.stageFor(f.Source, f.ReadAs)
	if stage == nil {
		return ""
	}
	chunker := l.chunkerFor(f.Source, f.Source+f.ReadAs)
	inputs := []any{fingerprintVersion, stage.Fingerprint, chunker.Fingerprint, attachedMetadata(f), f.DocID, f.Page}
	title := givenTitle(f)
	if title != "" {
		inputs = append(inputs, title)
	}
	// A file's role can change without the file, when a folder above it becomes a root.
	if byPath := l.roles.of(f.Source); byPath != role.Source {
		inputs = append(inputs, byPath)
	}
	// A later version of the loader that has passed the file on may read it after all.
	if first := l.loaders.For(f.Source); first != nil && first != stage {
		inputs = append(inputs, first.Fingerprint)
	}
	if transformers := l.transformersOf(f); len(transformers) > 0 {
		inputs = append(inputs, transformers)
	}
	if len(f.Parts) > 0 {
		inputs = append(inputs, l.everything, l.config.Mode, l.config.MaxFileSize(), l.skippedParts(f))
	}
	return stages.Fingerprint(inputs...)
}

// attachedMetadata is nil for an empty map too, so that both give the same fingerprint.
func attachedMetadata(f *backend.File) map[string]any {
	if len(f.Metadata) == 0 {
		return nil
	}
	return f.Metadata
}

// transformersOf identifies the transformers that a record's documents go through. Any of them may take a part.
func (l *loader) transformersOf(f *backend.File) (ids []string) {
	for _, rule := range l.transformers {
		if len(f.Parts) > 0 || rule.Matches(f.Source+f.ReadAs, f.Source) {
			ids = append(ids, rule.ID())
		}
	}
	return ids
}

// skippedParts returns the keys of a record's parts that the rules now keep out.
func (l *loader) skippedParts(f *backend.File) (keys []string) {
	judge := l.judgeInside(f.Source)
	for _, part := range f.Parts {
		if part.Key != "" && judge(cmp.Or(part.Path, part.Key)) != "" {
			keys = append(keys, part.Key)
		}
	}
	return keys
}
