package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/anole/anole/cmd/anole/internal/scaffold"
	"github.com/anole/anole/host"
	"github.com/anole/anole/host/plugintest"
	"github.com/anole/anole/internal/cachedir"
	"github.com/anole/anole/internal/testenv"
)

// tool runs a program that must succeed, and returns what it printed.
func tool(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, out)
	}
	return string(out)
}

// needRust also lets every crate share one build of the SDK's dependencies.
func needRust(t *testing.T) {
	t.Helper()
	if out, _ := exec.Command("rustup", "target", "list", "--installed").Output(); !strings.Contains(string(out), "wasm32-unknown-unknown") {
		testenv.Lacks(t, "there is no Rust with the target wasm32-unknown-unknown")
	}
	target, err := cachedir.Path("test-cargo")
	must(t, err)
	t.Setenv("CARGO_TARGET_DIR", target)
	// Optimising would take most of these tests' time.
	t.Setenv("CARGO_PROFILE_RELEASE_LTO", "off")
	t.Setenv("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")
}

// shareRustSDK points a new plugin to the SDK in this repository, which is then compiled once for all.
func shareRustSDK(t *testing.T, folder string) {
	t.Helper()
	shared, err := filepath.Abs("../../sdk/rust")
	must(t, err)
	edit(t, filepath.Join(folder, "Cargo.toml"), `path = "anole-sdk"`, "path = '"+shared+"'")
}

// edit replaces the first occurrence of a text in a file.
func edit(t *testing.T, path, old, replacement string) {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	if !strings.Contains(string(text), old) {
		t.Fatalf("%s lacks %q", path, old)
	}
	testenv.Write(t, path, strings.Replace(string(text), old, replacement, 1))
}

func needPython(t *testing.T, modules string) {
	t.Helper()
	if err := exec.Command("python3", "-c", "import "+modules).Run(); err != nil {
		testenv.Lacks(t, "python3 lacks %s; see .ci/requirements.txt", modules)
	}
}

// conforms expects every check to pass, without a warning.
func conforms(t *testing.T, dir string, args ...string) {
	t.Helper()
	report := reply[plugintest.Report](t, command(dir, append([]string{"plugin", "test", "--timeout=1m"}, args...)...))
	for _, check := range report.Checks {
		if check.Status != plugintest.Passed {
			t.Errorf("%+v", check)
		}
	}
	if len(report.Checks) < 4 {
		t.Errorf("too few checks: %+v", report)
	}
}

const tinyPDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R>> endobj
4 0 obj <</Length 31>> stream
BT /F 9 Tf 9 9 Td (Oaks) Tj ET
endstream endobj
trailer <</Root 1 0 R>>`

func TestStockPluginsConform(t *testing.T) {
	for _, name := range []string{"structure", "recursive", "words", "hash", "metadata", "hybrid", "redact", "glossary"} {
		conforms(t, ".", name)
	}
	conforms(t, "../../examples/docs", "text", "onboarding.md", "reference/webhooks.mdx", "reference/glossary.txt")
	site := testenv.Folder(t, map[string]string{"index.html": `<a href="a.html">A</a>`, "a.html": "<p>Oaks"})
	conforms(t, site, "web", ".")
	dir := testenv.Folder(t, map[string]string{
		"code": "func a() {}\n", "table": "a,b\n1,2\n", "data": `{"a": ["b"]}`, "html": "<h1 id=a>A</h1><p>b",
		"office": "", "pdf": tinyPDF,
	})
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	must(t, errors.Join(w.AddFS(fstest.MapFS{"word/document.xml": {Data: []byte("<document><body><p><t>a</t></p></body></document>")}}), w.Close()))
	testenv.Write(t, filepath.Join(dir, "office"), archive.String())
	for _, name := range []string{"code", "table", "data", "html", "office", "pdf"} {
		// A Word file has no lines or pages to mark, which draws a warning.
		must(t, os.Rename(filepath.Join(dir, name), filepath.Join(dir, "sample")))
		reply[any](t, command(dir, "plugin", "test", "--timeout=1m", name, "sample"))
	}
	needModel(t)
	conforms(t, ".", "onnx")
	conforms(t, ".", "cross-encoder")
}

func TestEveryTemplateWorks(t *testing.T) {
	mypyCache := t.TempDir()
	for _, language := range scaffold.Languages {
		for _, kind := range scaffold.Kinds {
			t.Run(language+"/"+kind, func(t *testing.T) {
				if kind != "loader" && !testenv.InCI() {
					t.Skip("building every template takes minutes; .ci/run does it")
				}
				dir, name := t.TempDir(), "My-"+kind
				folder := filepath.Join(dir, name)
				reply[any](t, command(dir, "plugin", "new", name, "--kind", kind, "--lang", language))
				switch language {
				case "go":
					// A Wasm plugin needs nothing from the network, nor from earlier downloads.
					t.Setenv("GOPROXY", "off")
					t.Setenv("GOMODCACHE", t.TempDir())
					tool(t, folder, "go", "test", "-trimpath")
					if diff := tool(t, folder, "gofmt", "-d", "main.go", "main_test.go"); diff != "" {
						t.Error(diff)
					}
				case "rust":
					needRust(t)
					if kind != "loader" {
						shareRustSDK(t, folder)
					}
					tool(t, folder, "cargo", "test")
					tool(t, folder, "cargo", "fmt", "--check")
					tool(t, folder, "cargo", "clippy", "--all-targets", "--", "--deny=warnings")
				case "python":
					needPython(t, "grpc, grpc_health, ruff, mypy")
					tool(t, folder, "python3", "-m", "unittest")
					tool(t, folder, "python3", "-m", "ruff", "check", "main.py", "test_main.py")
					tool(t, folder, "python3", "-m", "ruff", "format", "--diff", "main.py", "test_main.py")
					tool(t, folder, "python3", "-m", "mypy", "--strict", "--ignore-missing-imports",
						"--cache-dir", mypyCache, ".")
				}
				// Building a Python plugin would download the packages that python3 has already.
				file := filepath.Join(name, "main.py")
				if language != "python" {
					file = reply[buildReply](t, command(dir, "plugin", "build", name)).File
				}
				conforms(t, dir, file)
				if r := reply[host.InstallReply](t, command(dir, "plugin", "install", file)); r.Plugins[0].Name != name || string(r.Plugins[0].Kind) != kind {
					t.Errorf("%+v", r)
				}
			})
		}
	}
}

func TestAGoTemplateBecomesAProcess(t *testing.T) {
	dir := t.TempDir()
	reply[any](t, command(dir, "plugin", "new", "native"))
	download := exec.Command("go", "-C", filepath.Join(dir, "native"), "mod", "download")
	if out, err := download.CombinedOutput(); err != nil {
		testenv.Lacks(t, "the modules that sdk/process needs cannot be downloaded: %s", out)
	}
	source := filepath.Join(dir, "native", "main.go")
	edit(t, source, "import (", "import (\n\t\""+module+"sdk/process\"")
	edit(t, source, "func main() {}", "func main() { process.Serve(module) }")

	file := reply[buildReply](t, command(dir, "plugin", "build", "native")).File
	conforms(t, dir, file)
	installed := reply[host.InstallReply](t, command(dir, "plugin", "install", file))
	if installed.Plugins[0].Runtime != "process" {
		t.Errorf("%+v", installed)
	}
}

// Each mistake is made in the plugin that plugin new writes.
func TestMistakesAreToldInTheAuthorsTerms(t *testing.T) {
	for _, c := range []struct{ language, kind, old, new, test, run string }{
		{"go", "loader", "return nil, nil", `panic("no words")`, "an empty text: loader \"slip\"", "log: panic: no words"},
		{"go", "chunker", "at, lines := 0, 0", "at, lines := 0, 0; doc.Text = doc.Text[:len(doc.Text)/4]", "are in no chunk", ""},
		{"go", "embedder", `input.Context+" "+input.Text`, `" "`, "no nearer to its own text", ""},
		{"go", "reranker", "hit.Score + lift", "hit.Score + 2*lift", "with weight=1", ""},
		{"rust", "loader", "return Ok(vec![]);", `panic!("no words");`, "no words", "src/lib.rs"},
	} {
		t.Run(c.language+"/"+c.kind, func(t *testing.T) {
			if c.language == "rust" {
				needRust(t)
			}
			dir := testenv.Folder(t, map[string]string{"empty": ""})
			reply[any](t, command(dir, "plugin", "new", "slip", "--kind", c.kind, "--lang", c.language))
			source := filepath.Join(dir, "slip", map[string]string{"go": "main.go", "rust": "src/lib.rs"}[c.language])
			edit(t, source, c.old, c.new)
			if c.language == "rust" {
				shareRustSDK(t, filepath.Join(dir, "slip"))
			}
			reply[any](t, command(dir, "plugin", "build", "slip"))
			for want, args := range map[string][]string{c.test: {"test", "slip/slip.wasm"}, c.run: {"run", "slip/slip.wasm", "empty"}} {
				out, err := command(dir, append([]string{"plugin"}, args...)...).CombinedOutput()
				if exit, _ := errors.AsType[*exec.ExitError](err); want != "" && (exit == nil || exit.ExitCode() != 1 || !strings.Contains(string(out), want)) {
					t.Errorf("%v: %v, and no %q in:\n%s", args, err, want, out)
				}
			}
		})
	}
}
