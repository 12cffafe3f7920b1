package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

// tinyCLIP is a model with random weights, and two pictures.
const tinyCLIP = "../../plugins/onnx/testdata/clip"

// pictureWorkspace has two pictures, and a page that shows one.
func pictureWorkspace(t *testing.T) *workspace {
	return newWorkspace(t, map[string]string{
		"notes/garden.md":     "# Garden\n\n![The old greenhouse](../img/a.png)\n\nWater the ferns.",
		"img/a.png":           testenv.Read(t, tinyCLIP+"/wide.png"),
		"img/red_tractor.png": testenv.Read(t, tinyCLIP+"/tall.png"),
	})
}

func TestPicturesAreFoundByWordsAndByExample(t *testing.T) {
	t.Parallel()
	needModel(t)
	needModel(t, "google/vit-base-patch16-224")
	w := pictureWorkspace(t)
	w.setenv("HF_HUB_OFFLINE", "1")
	findsFirst := func(want string, args ...string) host.SearchReply {
		t.Helper()
		found := w.search(append([]string{"-k=10", "--explain"}, args...)...)
		if firstHit(found).Document.Source != want {
			t.Fatalf("%v: got %+v, want %s", args, found, want)
		}
		return found
	}
	r := w.ingest(".")
	if r.Documents != 1 || !strings.Contains(r.Skipped[0].Reason, "--mode multimodal") {
		t.Fatalf("%+v", r)
	}

	// If the CLIP model cannot be had, pictures are still found by their captions.
	w.configure("image_embedder.model=nobody/clip")
	r = w.ingest(".", "--mode=multimodal")
	if r.Documents != 3 || r.DocumentsUnchanged != 1 || !strings.Contains(r.Warnings[0], "captions only") {
		t.Fatalf("%+v", r)
	}
	stats := w.stats()
	if !strings.Contains(stats.Model, "MiniLM") || !strings.Contains(fmt.Sprint(stats.Warnings), "nobody/clip") {
		t.Errorf("%+v", stats)
	}
	hit := firstHit(findsFirst("img/a.png", "glasshouse", "--content-type=image"))
	if hit.Document.ContentID == "" || hit.Metadata["width"] != 101.0 || strings.Count(hit.Text, ";") != 9 {
		t.Errorf("%+v", hit)
	}
	findsFirst("img/red_tractor.png", "farm vehicle")
	findsFirst("notes/garden.md", "when do the ferns need water?")
	findsFirst("img/a.png", "--image", "img/a.png")

	// A CLIP model that comes later adds vectors, with no file read again.
	clip := filepath.Join(testenv.Folder(t, nil), "clip")
	must(t, os.CopyFS(clip, os.DirFS(tinyCLIP)))
	r = w.ingest(".", "--model", clip)
	if r.DocumentsProcessed != 0 || r.Model != clip || len(r.Warnings) > 0 {
		t.Fatalf("%+v", r)
	}
	stats = w.stats()
	if stats.Model != clip || stats.ModelDimensions == 384 || len(stats.Warnings) > 0 {
		t.Errorf("%+v", stats)
	}
	w.fails("MISMATCH", "config", "set", "image_embedder.precision=int8")
	w.configure("captioner.plugin=none")
	w.run("rebuild")

	// Without that model a rebuild keeps the vectors, and one that would have to make them again stops.
	must(t, os.Rename(clip, clip+".away"))
	w.run("rebuild")
	w.fails("the database is unchanged", "ingest", ".", "--force-rebuild")
	must(t, os.Rename(clip+".away", clip))

	// There are no captions now, so the vectors alone find a picture.
	found := findsFirst("img/red_tractor.png", "--image", "img/red_tractor.png")
	if found.SearchMode != "vector" || firstHit(found).Explain["cosine"] < 0.999 {
		t.Errorf("%+v", found)
	}
	w.fails("MISMATCH", "ingest", ".", "--model=clip-vit-base-patch16")
	if r := w.ingest(".", "--mode=text", "--force-rebuild"); r.Documents != 1 {
		t.Errorf("%+v", r)
	}
}

// expect looks for some texts in the whole result of a tool. A text that starts with "!" must be absent.
func (s *server) expect(name string, arguments object, texts ...string) {
	s.t.Helper()
	result := string(s.request("tools/call", object{"name": name, "arguments": arguments}))
	for _, want := range texts {
		text, mustLack := strings.CutPrefix(want, "!")
		if strings.Contains(result, text) == mustLack {
			s.t.Errorf("%s %v, looking for %s: %.900s", name, arguments, want, result)
		}
	}
}

func TestPicturesOverMCP(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, startsManyServers)
	w := pictureWorkspace(t)
	web := httptest.NewServer(http.FileServer(http.Dir(tinyCLIP)))
	defer web.Close()
	w.configure("embedder.plugin=hash", "captioner.plugin=none", "image_embedder.plugin=none")
	w.ingest("notes")
	remote := object{"source": web.URL + "/wide.png", "title": "Harbour at dusk", "metadata": object{"by": "drone"}}

	// A refused picture leaves the database in text mode.
	s := w.serve()
	s.expect("ingest_image", remote, "--allow-private-urls")
	s.expect("ingest_image", object{"source": "notes/garden.md"}, "cannot be read as a picture")
	s.expect("get_stats", object{}, `"mode":"text"`)

	w.serve("--allow-private-urls").expect("ingest_image", remote, `"source_type":"url"`, `"mode":"multimodal"`)
	s.expect("ingest_image", object{"source": "img/a.png"}, `"source_type":"file"`, `"documents":3`)
	w.ingest(".")
	w.run("rebuild")

	const imageBlock = `"type":"image"`
	query := object{"query": "harbour", "top_k": 1}
	s.expect("search", query, imageBlock, "Harbour at dusk", "drone", "contentId", "!structuredContent")
	w.serve("--images=base64").expect("multimodal_search", query, "image_data", "!"+imageBlock)
	w.serve("--images=none").expect("search", query, "structuredContent", "!image_data", "!"+imageBlock)
	w.serve().expect("multimodal_search", object{"image": filepath.Join(t.TempDir(), "a.png")}, "OUTSIDE_ROOTS")
}
