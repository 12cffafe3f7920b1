package main

import (
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestReadmeCommandsWork(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell")
	}
	needModel(t)
	readme, err := os.ReadFile("../../README.md")
	must(t, err)
	dir, printed, ran := t.TempDir(), "", map[string]int{}
	must(t, os.CopyFS(filepath.Join(dir, "examples/docs"), os.DirFS("../../examples/docs")))
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)\n```").FindAllStringSubmatch(string(readme), -1) {
		kind, text := block[1], block[2]
		switch ran[kind]++; {
		case kind == "text":
			score := regexp.MustCompile(`[01]\.\d\d`) // its last digit may depend on the processor
			if !strings.Contains(score.ReplaceAllString(printed, ""), score.ReplaceAllString(text, "")) {
				t.Errorf("the command printed:\n%s", printed)
			}
		case kind == "json":
			var c struct {
				MCPServers map[string]struct{ Args []string }
			}
			must(t, json.Unmarshal([]byte(text), &c))
			home := t.TempDir()
			writeNotes(t, filepath.Join(home, "notes"), "oak", 2)
			cache, _ := os.UserCacheDir()
			cmd := command("/", c.MCPServers["notes"].Args...)
			cmd.Env = append(os.Environ(), "HOME="+home, "XDG_CACHE_HOME="+cache)
			if found := attach(t, cmd).search("oak"); len(found.Results) != 2 {
				t.Errorf("%+v", found)
			}
		case text == "./anole ui":
			page, err := http.Get(listen(t, command(dir, "ui")))
			if must(t, err); page.Body.Close() != nil || page.StatusCode != http.StatusOK {
				t.Error(page.Status)
			}
		case text != "go test ./...":
			for line := range strings.Lines(text) {
				if strings.HasPrefix(line, "go build") {
					tool(t, "../..", "sh", "-c", `GOFLAGS="$GOFLAGS -o=$0" `+line, dir)
				} else {
					printed = tool(t, dir, "sh", "-c", line)
				}
			}
		}
	}
	if ran["sh"] < 2 || ran["text"] == 0 || ran["json"] == 0 {
		t.Errorf("the README has these blocks: %v", ran)
	}
}

func TestLinksOfTheManualLeadSomewhere(t *testing.T) {
	top := os.DirFS("../..")
	pages, _ := fs.Glob(top, "docs/*.md")
	code, link, punctuation := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`"), regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`[^\w\n# -]`)
	for _, page := range append(pages, "README.md", "CONTRIBUTING.md") {
		text, err := fs.ReadFile(top, page)
		must(t, err)
		for _, m := range link.FindAllStringSubmatch(code.ReplaceAllString(string(text), ""), -1) {
			target := filepath.Join("../..", page)
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(target), m[1])
			}
			_, err := os.Stat(target)
			content, _ := os.ReadFile(target)
			anchors := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(string(content)), ""), " ", "-")
			if err != nil || m[2] != "" && !strings.Contains(anchors, "#-"+m[2]+"\n") {
				t.Errorf("%s links to %s#%s", page, m[1], m[2])
			}
		}
	}
}
