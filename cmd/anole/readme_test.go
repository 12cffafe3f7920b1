package main

import (
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func readReadme(t *testing.T) string {
	readme, err := os.ReadFile("../../README.md")
	must(t, err)
	return string(readme)
}

func TestReadmeCommandsPrintWhatItShows(t *testing.T) {
	t.Parallel()
	newManualReader(t).follow(readReadme(t))
}

func TestReadmeInstallsThisProgram(t *testing.T) {
	importPath, err := exec.Command("go", "list", ".").Output()
	must(t, err)
	install := "go install " + strings.TrimSpace(string(importPath)) + "@latest"
	if !strings.Contains(readReadme(t), install) {
		t.Errorf("the README lacks %q", install)
	}

	// Go refuses to install a module by its address if it replaces or excludes another.
	goMod, err := os.ReadFile("../../go.mod")
	must(t, err)
	if directive := regexp.MustCompile(`(?m)^(replace|exclude)\b`).Find(goMod); directive != nil {
		t.Errorf("the %s in go.mod breaks %q", directive, install)
	}
}

func TestReadmeOpensThePage(t *testing.T) {
	t.Parallel()
	line := regexp.MustCompile("anole ui[^`\n]*").FindString(readReadme(t))
	if line == "" {
		t.Fatal("the README does not show anole ui")
	}
	port := freePort(t)
	newManualReader(t).startServer(line+" --http :"+port, port)

	page, err := http.Get("http://127.0.0.1:" + port)
	must(t, err)
	must(t, page.Body.Close())
	if page.StatusCode != http.StatusOK {
		t.Error(page.Status)
	}
}

var (
	markdownCode = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	// relativeLink captures the file and the anchor of a link that has no scheme. Either may be empty.
	relativeLink       = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	markdownHeading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	headingPunctuation = regexp.MustCompile(`[^\w -]`)
)

func TestLinksOfTheManualLeadSomewhere(t *testing.T) {
	pages, err := fs.Glob(os.DirFS("../.."), "docs/*.md")
	must(t, err)
	pages = append(pages, "README.md", "CHANGELOG.md", "CONTRIBUTING.md",
		"sdk/testdata/golden/README.md", "testdata/stored/README.md")

	for _, page := range pages {
		path := filepath.Join("../..", page)
		text, err := os.ReadFile(path)
		must(t, err)
		prose := markdownCode.ReplaceAllString(string(text), "")

		for _, link := range relativeLink.FindAllStringSubmatch(prose, -1) {
			file, anchor := link[1], link[2]
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, file)
			} else if anchor != "" && !slices.Contains(anchorsOf(t, target), anchor) {
				t.Errorf("%s links to %s#%s, and there is no such heading", page, file, anchor)
			}
		}
	}
}

// anchorsOf returns the anchors that GitHub gives the headings of a page: "Tools, in brief" gets "tools-in-brief".
func anchorsOf(t *testing.T, page string) []string {
	text, err := os.ReadFile(page)
	must(t, err)

	var anchors []string
	for _, heading := range markdownHeading.FindAllStringSubmatch(fencedBlock.ReplaceAllString(string(text), ""), -1) {
		words := headingPunctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

// repositoryPath matches a file or folder of the source that a page names in backticks, such as `host/mcp`.
var repositoryPath = regexp.MustCompile("`((?:cmd|host|index|internal|plugins|sdk|store)/[\\w./]+)`")

func TestArchitectureNamesPathsThatExist(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	must(t, err)
	paths := repositoryPath.FindAllStringSubmatch(string(page), -1)
	if len(paths) == 0 {
		t.Fatal("the page names no path")
	}
	for _, path := range paths {
		if _, err := os.Stat(filepath.Join("../..", path[1])); err != nil {
			t.Errorf("docs/architecture.md names %s, which does not exist", path[1])
		}
	}
}
