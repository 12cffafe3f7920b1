package text

import (
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

func TestEncodedPicturesAreLeftOut(t *testing.T) {
	line := strings.Repeat("iVB0Rw+/", 9)
	note := "A ![gate](data:image/png;base64," + line + line + "==) b\n" +
		"<img src=\"data:image/gif;base64," + line + "\n" + line + "\nAA==\">\n\n" +
		"[1]: data:image/png;base64," + line + line + "\n" +
		"Last data:text/plain;base64,SGk="
	d := loadtest.Want(t, Loader(), "a.md", note, "A ![gate](data:image/png;base64,…) b\n"+
		"<img src=\"data:image/gif;base64,…\n\n\">\n\n[1]: data:image/png;base64,…\nLast data:text/plain;base64,SGk=")
	loadtest.Cited(t, d, "Last", sdk.Mark{Line: 7})
}

func TestExcalidrawShapesAreLeftOut(t *testing.T) {
	const words = "---\nexcalidraw-plugin: parsed\n---\n## Text Elements\nBoiler ^a1\n"
	for _, shapes := range []string{
		"```compressed-json\nN4KAkARALg\n\nngDgUwg==\n```",
		"```json\n{\"type\": 1}\n\n\n```",
	} {
		note := words + "%%\n## Drawing\n" + shapes + "\n%%\n"
		loadtest.Want(t, Loader(), "a.excalidraw.md", note, "## Text Elements\nBoiler ^a1")
		d, _ := loadtest.Try(t, Loader(), "a.excalidraw.md", note+"Added")
		loadtest.Cited(t, d, "Added", sdk.Mark{Line: 14})
	}
}
