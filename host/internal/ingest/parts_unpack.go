package ingest

import (
	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/host/internal/supervisor"
	"github.com/anole/anole/sdk"
)

// An archive's room is how many bytes it may unpack to, together with the archives within it. It lets a zip bomb be
// refused before it has cost much.
const (
	// maxUnpackRatio leaves a margin: documents and source code shrink to a tenth at best, and logs to a fiftieth.
	maxUnpackRatio = 100
	// minRoom is for any archive, however small.
	minRoom = 16 << 20
	// usualRoom is what fits into the reply to any request. A large request may have a larger reply.
	usualRoom = 400 << 20
)

// withRoom returns a loader plugin with the setting that tells it how much of an input it may unpack.
func (l *loader) withRoom(plugin supervisor.Plugin, in *input) supervisor.Plugin {
	if in.room == nil {
		size := int64(len(in.data))
		byRatio := max(minRoom, maxUnpackRatio*size)
		byReply := max(usualRoom, maxPartGrowth*size)
		in.room = new(min(byRatio, byReply))
	}
	leftForFile := maxPartGrowth*l.config.MaxFileSize() - in.entry.partBytes
	// A loader could not tell zero from a setting that is absent.
	room := max(1, min(*in.room, leftForFile))
	plugin.Settings = merged(plugin.Settings, sdk.Settings{sdk.MaxUnpacked: room})
	return plugin
}

// useRoom counts what has been unpacked of an input, whether or not it is read.
func (in *input) useRoom(docs []sdk.Document) {
	for _, doc := range docs {
		if doc.Part != nil {
			*in.room -= int64(len(doc.Part.Data))
		}
	}
}

// isScreenedInside reports whether private keys are looked for in what a loader returns, and not in its file.
// One key in one mail or member then keeps out only that, and not the whole mailbox or archive.
func isScreenedInside(stage *stages.Stage) bool {
	return stage != nil && (stage.Unpacks || stage.RecordStart != nil)
}

// isScreenedAsText reports whether private keys are looked for in a loaded document's text. A mail's text is often
// encoded in its file, so a key cannot be seen there.
func isScreenedAsText(stage *stages.Stage, doc sdk.Document) bool {
	return isScreenedInside(stage) || doc.ContentType == "email"
}

// hasSecret reports whether some bytes must be kept out because they hold a private key. Key is that of their part or
// document, and is "" for the file itself.
func (in *input) hasSecret(key string, data []byte) bool {
	// Naming a file lets it in whatever it holds, but does not let in the files inside it.
	isNamed := key == "" && in.entry.Item.Named
	return !isNamed && find.HoldsPrivateKey(data)
}
