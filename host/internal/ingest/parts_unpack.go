package ingest

import (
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
