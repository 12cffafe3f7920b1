package ingest

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// keyOf returns what tells a document from the others that a loader has returned with it.
// It is "" for a file's own text, which goes by the file's name.
func keyOf(doc sdk.Document) string {
	if doc.Key == "" && doc.Part != nil {
		return cleanPartName(doc.Part.Name)
	}
	return doc.Key
}

// enclosingPart looks up the innermost part that a document's key belongs to. For "a.zip#b.txt#2" it tries that key,
// then "a.zip#b.txt" and then "a.zip".
func enclosingPart[V any](byKey map[string]V, key string) (value V, found bool) {
	for key != "" && !found {
		value, found = byKey[key]
		key = key[:max(0, strings.LastIndexByte(key, '#'))]
	}
	return value, found
}

// cleanPartName turns whatever an archive or a mail calls a part into a relative path that cannot lead out of the file.
func cleanPartName(name string) string {
	name = strings.Map(func(r rune) rune {
		switch {
		case r == '\\':
			return '/'
		case unicode.IsControl(r):
			return ' '
		}
		return r
	}, name)
	name = path.Clean("/" + name)[1:]
	if len(name) > maxPartName {
		extension := path.Ext(name)
		name = corpus.Shorten(name, maxPartName) + corpus.Shorten(extension, maxPartExtension)
	}
	return name
}

// admit records a part that a loader has found in the parent. It returns the part as an input to load, or nil if the
// part is skipped or has failed.
func (l *loader) admit(parent *input, doc sdk.Document, hasSiblings bool) *input {
	e := parent.entry
	maxParts := max(baseMaxParts, e.size/bytesPerPart)
	if len(e.Record.Parts) >= maxParts {
		e.fail(sdk.Errorf(sdk.TooLarge, "too large: it has over %d parts; split the file or exclude it", maxParts))
		return nil
	}

	in := &input{
		entry: e, key: doc.Key, innerPath: path.Join(parent.innerPath, cleanPartName(doc.Part.Name)),
		extension: doc.Part.Extension, data: doc.Part.Data, room: parent.room,
		depth: parent.depth + 1, index: len(e.Record.Parts), container: doc, hasSiblings: hasSiblings,
	}
	in.container.Part = nil
	// A part without a name is the same content in another form, such as a mail's HTML body, and so keeps the content
	// type of the original. An attachment has its own.
	if doc.Part.Name != "" {
		in.container.ContentType = ""
	}

	record := backend.Part{Key: in.key, Skipped: l.whySkipped(in, parent)}
	if in.innerPath != in.key {
		record.Path = in.innerPath
	}
	if in.innerPath == parent.innerPath {
		e.nameless = append(e.nameless, in.index)
	}
	e.Record.Parts = append(e.Record.Parts, record)

	if record.Skipped != "" {
		return nil
	}
	if err := l.checkPart(in, doc.Part); err != nil {
		in.fail(err)
		return nil
	}
	return in
}

// pruneParts drops from an entry's record the parts that have no name and were read, such as the messages of a mailbox.
// No ignore rule can match them, and they would slow down every hit in the file, for which the record is decoded.
func (e *entry) pruneParts() {
	var listed []backend.Part
	for index, part := range e.Record.Parts {
		_, isNameless := slices.BinarySearch(e.nameless, index)
		// The first stays, to show that the file has parts.
		if index == 0 || !isNameless || part.Problem != "" || part.Skipped != "" {
			listed = append(listed, part)
		}
	}
	e.Record.Parts = listed
}

// whySkipped returns why a part is skipped, or "". The rules are those for a file of the same name and content.
func (l *loader) whySkipped(in, parent *input) string {
	e := in.entry
	if in.innerPath != parent.innerPath {
		if e.whySkipped == nil {
			e.whySkipped = l.rulesInside(e.Record.Source)
		}
		reason := e.whySkipped(in.innerPath)
		if reason != "" {
			return reason
		}
	}
	name := in.path() + in.extension
	stage, whyOff := l.match(name)
	if !isScreenedInside(stage) && in.hasSecret(in.key, in.data) {
		return find.Secret
	}
	if stage == nil && in.key != "" {
		return cmp.Or(whyOff, source.NoLoaderFor(name))
	}
	return ""
}

func (l *loader) checkPart(in *input, part *sdk.Part) error {
	limit := l.config.MaxFileSize()
	size := int64(len(in.data))
	switch {
	case part.Error != nil:
		return part.Error
	case in.depth > maxPartDepth:
		return sdk.Errorf(sdk.TooLarge, "it lies over %d files deep within its file; unpack that", maxPartDepth)
	case size > limit:
		return sdk.Errorf(sdk.TooLarge, "too large: it is over %d MB; raise max_file_mb", limit>>20)
	case in.entry.partBytes+size > maxPartGrowth*limit:
		return sdk.Errorf(sdk.TooLarge, "too large: its file unpacks to over %d MB; unpack that, or raise max_file_mb",
			maxPartGrowth*limit>>20)
	}
	in.entry.partBytes += size
	return nil
}

// rulesInside returns the ignore rules for the parts of a file. If the rules cannot be read, it skips every part.
func (l *loader) rulesInside(id string) find.SkipFunc {
	if backend.IsURL(id) {
		return find.InsideAny()
	}
	l.treeMu.Lock()
	defer l.treeMu.Unlock()
	file := l.home.Path(id)
	rulesRoot := l.tree.RulesRoot(file)
	if rulesRoot == "" {
		return find.InsideAny()
	}
	whySkipped, err := find.Inside(rulesRoot, file, l.tree.Rules(rulesRoot))
	if err != nil {
		return func(string) string { return "the rules of its folder cannot be read: " + err.Error() }
	}
	return func(name string) string {
		l.treeMu.Lock()
		defer l.treeMu.Unlock()
		return whySkipped(name)
	}
}
