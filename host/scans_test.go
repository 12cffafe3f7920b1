package host_test

import (
	"os"
	"strings"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

// A scan is read again when tesseract arrives or gains a language, and keeps its text when tesseract goes.
func TestScansFollowTheToolsOfTheMachine(t *testing.T) {
	needsFolder(t)
	install := testenv.Tesseract(t, "eng")
	scan := testenv.Read(t, "../plugins/pdf/testdata/french.tif")
	withTesseract := os.Getenv("PATH")
	k := newKB(t, map[string]string{"a.pack": zipOf("scan.tif", scan, "a.md", "oak")})
	// Workers keep the PATH that they were started with, so another needs a new engine.
	restart := func(path string) {
		t.Setenv("PATH", path)
		k = openKB(t, k.dir)
	}
	sync := func(processed int) *host.IngestReply {
		t.Helper()
		reply := k.sync()
		if reply.DocumentsProcessed != processed {
			t.Fatalf("want %d documents processed, got %+v", processed, reply)
		}
		return reply
	}
	wantText := func(citation, text string) {
		t.Helper()
		if got := k.read(citation).Text; !strings.Contains(got, text) {
			t.Fatalf("%s lacks %q: %s", citation, text, got)
		}
	}

	restart(t.TempDir())
	reply := k.ingest(hashed, ".")
	if !strings.Contains(reasons(reply.Errors), "install tesseract") {
		t.Fatalf("%+v", reply)
	}
	sync(0)

	restart(withTesseract)
	k.ingest(settings{"loaders.ocr.enabled": false})
	sync(0)
	k.ingest(settings{"loaders.ocr.enabled": true})
	if reply := sync(2); len(reply.Errors) > 0 {
		t.Fatalf("%+v", reply)
	}
	wantText("a.pack#scan.tif#page=1", "facture")
	sync(0)

	install("fra")
	sync(2)
	wantText("a.pack#scan.tif#page=1", "maître d'œuvre")
	sync(0)

	restart(t.TempDir())
	sync(0)
	k.write("a.pack", zipOf("scan.tif", scan, "a.md", "elm"))
	sync(2)
	k.rename("a.pack", "b.pack")
	sync(2)
	if reply := k.rebuild(); len(reply.Errors) > 0 {
		t.Fatalf("%+v", reply)
	}
	k.finds("facture", "b.pack#scan.tif")

	// Other chunks would need the text to be recognised again, so the old ones stay.
	reply = k.ingest(settings{"chunker.size": 300}, ".")
	if !strings.Contains(reasons(reply.Errors), "last good version stays") {
		t.Fatalf("%+v", reply)
	}
	wantText("b.pack#scan.tif#page=1", "maître d'œuvre")
}
