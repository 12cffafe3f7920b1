package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

func TestPageInABrowser(t *testing.T) {
	testenv.NodePackage(t, "playwright-core")
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		testenv.Lacks(t, "there is no chromium")
	}
	dir := sample(t)
	for name, text := range map[string]string{
		"docs/<b>.txt":    `😀 é A quokka. <img src=x onerror="document.title='run'"><script>document.title='run'</script>`,
		"docs/long.txt":   strings.Repeat("Nothing happens here, at some length.\n\n", 6000) + "At last, a wombat.\n",
		"docs/broken.pdf": "%PDF-1.4 and no more",
		"docs/tagged.md":  "---\nteam: ops\n---\nThe keys hang by the door.",
	} {
		testenv.Write(t, filepath.Join(dir, name), text)
	}
	for _, name := range []string{"wide.png", "tall.png"} {
		data, err := os.ReadFile(filepath.Join(tinyCLIP, name))
		must(t, err)
		testenv.Write(t, filepath.Join(dir, "docs", name), string(data))
	}
	needModel(t)
	clip, _ := filepath.Abs(tinyCLIP)
	reply[any](t, command(dir, "config", "set", "embedder.plugin=hash", "captioner.plugin=none", "image_embedder.model="+clip))
	attempt(t, command(dir, "ingest", "docs", "--mode=multimodal"), nil)
	stored := func() string {
		data, err := os.ReadFile(filepath.Join(dir, ".anole/store.db"))
		must(t, err)
		return string(data)
	}
	before := stored()
	t.Setenv("ANOLE_TOKEN", "sesame")
	url := listen(t, command(dir, "ui"))
	script, _ := filepath.Abs("testdata/clients/browser.cjs")
	tool(t, dir, "node", script, chromium, url)

	for want, header := range map[int][]string{
		http.StatusUnauthorized: nil,
		http.StatusForbidden:    {"Authorization", "Bearer sesame", "Origin", "https://example.com"},
		http.StatusOK:           {"Authorization", "Bearer sesame"},
	} {
		if status, body := post(url+"api/search?q=keys", "", header...); status != want {
			t.Errorf("%q: %d %s", header, status, body)
		}
	}
	if stored() != before {
		t.Error("the database was written")
	}
}
