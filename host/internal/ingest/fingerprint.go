package ingest

import (
	"cmp"

	"github.com/anole/anole/host/internal/role"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
)

// fingerprintVersion must be raised when a change to the host turns the same output of the plugins into different
// documents. All files are then read again.
const fingerprintVersion = 1

// fingerprint identifies everything but the bytes that goes into a record's documents: the plugins, their settings and
// what the user has attached. A file is read again when its fingerprint changes, so adding an input here has that
// effect on every file that it applies to.
func (l *loader) fingerprint(f *backend.File) string {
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
	byPath := l.roleOf(f.Source)
	if byPath != role.Source {
		inputs = append(inputs, byPath)
	}
	// If the file's own loader has passed it on to another, a later version of the first may read it after all.
	first := l.loaders.For(f.Source)
	if first != nil && first != stage {
		inputs = append(inputs, first.Fingerprint)
	}
	transformers := l.transformersOf(f)
	if len(transformers) > 0 {
		inputs = append(inputs, transformers)
	}
	// The parts of a file can be of any kind, so any plugin may have had a hand in them.
	if len(f.Parts) > 0 {
		inputs = append(inputs, l.pluginsFingerprint, l.config.Mode, l.config.MaxFileSize(), l.skippedParts(f))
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

// transformersOf identifies the transformers that a record's documents go through. For a file with parts that is all of
// them, since any may match a part.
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
	whySkipped := l.rulesInside(f.Source)
	for _, part := range f.Parts {
		if part.Key != "" && whySkipped(cmp.Or(part.Path, part.Key)) != "" {
			keys = append(keys, part.Key)
		}
	}
	return keys
}

// settingsFingerprint identifies the settings that loading depends on. Others, such as the reranker's, are left out.
func (l *loader) settingsFingerprint() string {
	inputs := []any{l.pluginsFingerprint, l.config.Mode, l.config.MaxFileSize()}
	for _, fallback := range l.loaders.Fallbacks() {
		inputs = append(inputs, fallback.Fingerprint, fallback.Off)
	}
	return stages.Fingerprint(inputs...)
}

// recordFingerprint identifies a record, apart from what enrichers add to it.
func recordFingerprint(f *backend.File) string {
	return stages.Fingerprint(contentFingerprint(f), f.Fingerprint, f.Parts, f.Fallbacks, f.Transformers)
}

// fallbackFingerprint identifies everything but the bytes that goes into a fallback's result for the input with a name.
// It leaves out the other loaders, so that upgrading one of them does not have all scans read again.
func (l *loader) fallbackFingerprint(f *backend.File, name string, fallback stages.LoaderRule) string {
	chunker := l.chunkerFor(f.Source, name)
	inputs := []any{fingerprintVersion, fallback.Fingerprint, chunker.Fingerprint, attachedMetadata(f)}
	for _, rule := range l.transformers {
		if rule.Matches(name, f.Source) {
			inputs = append(inputs, rule.ID())
		}
	}
	return stages.Fingerprint(inputs...)
}

// contentFingerprint identifies all that a record's documents depend on, apart from the settings.
func contentFingerprint(f *backend.File) string {
	var added backend.Stamp
	if isAdded(f) {
		added = f.Stamp
	}
	return stages.Fingerprint(f.Status, f.Hash, added, f.Metadata, f.DocID, f.Page, f.Origins, len(f.Keys))
}
