package host_test

import (
	"image"
	"image/draw"
	"os"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/tiff"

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

// scanOf returns a TIFF file that shows some lines of text.
func scanOf(t *testing.T, lines ...string) string {
	const lineHeight = 60
	typeface, err := opentype.Parse(gomono.TTF)
	must(t, err)
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 10, DPI: 300})
	must(t, err)
	page := image.NewGray(image.Rect(0, 0, 2000, (len(lines)+2)*lineHeight))
	draw.Draw(page, page.Bounds(), image.White, image.Point{}, draw.Src)
	for i, line := range lines {
		pen := font.Drawer{Dst: page, Src: image.Black, Face: face, Dot: fixed.P(100, (i+2)*lineHeight)}
		pen.DrawString(line)
	}
	var file strings.Builder
	must(t, tiff.Encode(&file, page, nil))
	return file.String()
}

// A renamed scan is not recognised again, so its stored text must be searched for the key.
func TestAKeyInAScanDoesNotSurviveARename(t *testing.T) {
	testenv.Tesseract(t, "eng")
	// The body is made of words, which tesseract reads without mistakes.
	const body = "WalnutHazelWillowChestnutSycamoreBeech"
	scan := scanOf(t, "The oak stands in the garden, and this is the key.", "--BEGIN PRIVATE KEY--", body, body)
	k := newKB(t, map[string]string{"d/a.tif": scan})
	k.ingestIncluding("d", "a.tif", "*.tif")
	k.sync()
	k.finds("oak", "d/a.tif")
	k.rename("d/a.tif", "d/b.tif")
	k.sync()
	k.finds("oak")
}
