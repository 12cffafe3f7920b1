package ingest

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/sdk"
)

// A part is a file inside a file: an attachment, a member of an archive, or a message of a mailbox. A loader returns it
// as bytes, which then go to the loader for its own kind.
//
// These limits keep a small archive from unpacking without end.
const (
	maxPartDepth = 6
	// Any file may have baseMaxParts. A large one, such as a mailbox, may have one part for every bytesPerPart.
	baseMaxParts = 50_000
	bytesPerPart = 256
	// maxPartGrowth is how many times the limit on a file's size its parts may add up to.
	maxPartGrowth = 4
	// A part's name is shortened to maxPartName bytes, followed by up to maxPartExtension of its extension.
	maxPartName      = 512
	maxPartExtension = 16
)

// An input is bytes on their way to a loader: a whole file, or a part of one.
type input struct {
	entry *entry
	// key is what follows the file's name in a citation, such as "a.zip#b.txt". innerPath is the same as a path,
	// "a.zip/b.txt". Both are "" for a whole file.
	key, innerPath string
	// extension, if set, chooses the loader.
	extension string
	// reroutes counts how often a loader has found the bytes to be of another type, and suggested another extension.
	reroutes int

	data []byte
	// piece is the stretch of data that is being loaded, and isFinished says that none is left.
	piece      piece
	isFinished bool
	// room is how many more bytes may be unpacked. All inputs within one outermost archive share it, and it is nil
	// outside any.
	room *int64

	// depth is zero for a whole file. For a part, index is its position in the Parts of the file's record.
	depth, index int
	// container has the title, the date, the content type and the metadata that the loader has given with the part.
	container sdk.Document
	// hasSiblings says that the loader has returned more beside the part, as a mail has attachments beside its body.
	hasSiblings bool
}

// path returns the name that plugins see. For a part, the file around it looks like a folder.
func (in *input) path() string {
	if in.innerPath == "" {
		return in.entry.Record.Source
	}
	return in.entry.Record.Source + "/" + in.innerPath
}

// mayBeRerouted reports whether a loader's suggestion of another extension is to be followed. A second one is, since
// the first may only lead to a loader that tells more formats apart.
func (in *input) mayBeRerouted() bool {
	return in.extension == "" || in.reroutes == 1
}

// fail gives up on the whole file if the input is all that there is to it, and otherwise only on the part.
func (in *input) fail(err error) {
	if in.key == "" && !in.hasSiblings {
		in.entry.fail(err)
		return
	}
	in.entry.failPart(in.index, err)
}

// adopt gives a document that was loaded from the input its full key and name, and what it inherits from its container.
func (in *input) adopt(doc sdk.Document, key string) sdk.Document {
	key = in.piece.place(&doc, key)
	doc.Key = in.key
	if key != "" {
		doc.Key = in.entry.uniqueKey(strings.TrimPrefix(in.key+"#"+key, "#"))
	}
	doc.Name = in.path() + in.extension
	doc.Title = cmp.Or(doc.Title, in.container.Title)
	doc.ContentType = cmp.Or(in.container.ContentType, doc.ContentType)
	if doc.Date.IsZero() && doc.Metadata["date"] == nil {
		doc.Date = in.container.Date
	}
	if len(in.container.Metadata) > 0 {
		doc.Metadata = merged(in.container.Metadata, doc.Metadata)
	}
	return doc
}

// A piece is the stretch of an input that goes to a loader in one call. It is all of the input, unless the input is
// large and its loader has said where it may be cut, as that of mailboxes does.
type piece struct {
	sdk.Range
	// number counts from zero.
	number      int
	linesBefore int
}

// nextPiece returns the bytes that an input's loader is to be given next.
func (in *input) nextPiece(stage *stages.Stage) []byte {
	in.piece.End = len(in.data)
	earliestEnd := in.piece.Start + callBytes
	if stage.RecordStart != nil && earliestEnd < len(in.data) {
		match := stage.RecordStart.FindIndex(in.data[earliestEnd:])
		if match != nil {
			in.piece.End = earliestEnd + match[0] + len("\n")
		}
	}
	return in.data[in.piece.Start:in.piece.End]
}

// endPiece moves on from a piece that has been loaded.
func (in *input) endPiece() {
	if in.piece.End == len(in.data) {
		in.finish()
		return
	}
	in.piece.linesBefore += bytes.Count(in.data[in.piece.Start:in.piece.End], []byte("\n"))
	in.piece.Start = in.piece.End
	in.piece.number++
	in.freeLoadedPieces()
}

// freeLoadedPieces replaces an input's bytes by a copy of those that are left, so that a large file is not in memory
// together with all of its text. It waits until the copy is smaller than both the text and the bytes that it frees.
func (in *input) freeLoadedPieces() {
	rest := in.data[in.piece.Start:]
	if len(rest) < min(in.piece.Start, in.entry.textBytes) {
		in.data = bytes.Clone(rest)
		in.piece.Range = sdk.Range{}
	}
}

// finish lets go of an input's bytes.
func (in *input) finish() {
	in.data = nil
	in.isFinished = true
}

func (in *input) isDone() bool { return in.isFinished || in.entry.hasFailed() }

// place corrects the line numbers of a document that was loaded from the piece. The loader has counted them from the
// start of the piece, but a citation counts from the start of the input. It returns the document's key.
func (p piece) place(doc *sdk.Document, key string) string {
	if p.number == 0 {
		return key
	}
	for i := range doc.Marks {
		if doc.Marks[i].Line > 0 {
			doc.Marks[i].Line += p.linesBefore
		}
	}
	// Only a document of the first piece may go by the name of the input itself.
	return cmp.Or(key, "1")
}
