package main

import (
	"archive/zip"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/anole/anole/cmd/anole/internal/scaffold"
	"github.com/anole/anole/internal/testenv"
)

const tinyPDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R>> endobj
4 0 obj <</Length 31>> stream
BT /F 9 Tf 9 9 Td (Oaks) Tj ET
endstream endobj
trailer <</Root 1 0 R>>`

func tinyWordFile(t *testing.T) string {
	const document = "<document><body><p><t>a</t></p></body></document>"
	var file strings.Builder
	archive := zip.NewWriter(&file)
	must(t, archive.AddFS(fstest.MapFS{"word/document.xml": {Data: []byte(document)}}))
	must(t, archive.Close())
	return file.String()
}

// The stock plugins pass the checks that "anole plugin test" makes of anyone's.
func TestStockPluginsConform(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, "it starts each stock plugin several times")
	w := sampleWorkspace(t)
	for name := range strings.FieldsSeq("structure recursive words hash metadata hybrid redact glossary") {
		w.conforms(name)
	}
	w.conforms("text", "docs/onboarding.md", "docs/reference/webhooks.mdx", "docs/reference/glossary.txt")

	site := newWorkspace(t, map[string]string{"index.html": `<a href="a.html">A</a>`, "a.html": "<p>Oaks"})
	site.conforms("web", ".")

	for loader, content := range map[string]string{
		"code":   "func a() {}\n",
		"table":  "a,b\n1,2\n",
		"data":   `{"a": ["b"]}`,
		"html":   "<h1 id=a>A</h1><p>b",
		"office": tinyWordFile(t),
		"pdf":    tinyPDF,
	} {
		// Warnings are allowed here, because a Word file has no lines or pages to mark.
		w.write("sample", content)
		w.run("plugin", "test", "--timeout=1m", loader, "sample")
	}
}

func TestStockModelsConform(t *testing.T) {
	t.Parallel()
	needModel(t)
	w := newWorkspace(t, nil)
	w.conforms("onnx")
	needModel(t, crossEncoder)
	w.conforms("cross-encoder")
}

// shareRustSDK points a new plugin to the SDK in this repository, which is then compiled once for all.
func (w *workspace) shareRustSDK() {
	w.edit("Cargo.toml", `path = "anole-sdk"`, "path = '"+absolute(w.T, "../../sdk/rust")+"'")
}

// What "anole plugin new" writes passes its own tests and its language's linters, and then builds, conforms and
// installs.
func TestEveryTemplateWorks(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, "building every template takes minutes")
	for _, language := range scaffold.Languages {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			// The kinds of one language take turns, because they share its build cache.
			cache := t.TempDir()
			for _, kind := range scaffold.Kinds {
				t.Run(kind, func(t *testing.T) { checkTemplate(t, language, kind, cache) })
			}
		})
	}
}

func checkTemplate(t *testing.T, language, kind, cache string) {
	w := newWorkspace(t, nil)
	name := "My-" + kind
	w.run("plugin", "new", name, "--kind", kind, "--lang", language)

	var file string
	switch language {
	case "go":
		// A Wasm plugin needs nothing from the network, nor from earlier downloads.
		w.setenv("GOPROXY", "off")
		w.setenv("GOMODCACHE", t.TempDir())
		source := w.subfolder(name)
		source.tool("go", "test")
		if diff := source.tool("gofmt", "-d", "main.go", "main_test.go"); diff != "" {
			t.Error(diff)
		}
		file = w.buildPlugin(name)
	case "rust":
		w.needRust()
		source := w.subfolder(name)
		if kind != "loader" {
			source.shareRustSDK()
		}
		source.tool("cargo", "test")
		source.tool("cargo", "fmt", "--check")
		source.tool("cargo", "clippy", "--all-targets", "--", "--deny=warnings")
		file = w.buildPlugin(name)
	case "python":
		needPython(t, "grpc, grpc_health, ruff, mypy")
		source := w.subfolder(name)
		source.tool("python3", "-m", "unittest")
		source.tool("python3", "-m", "ruff", "check", "main.py", "test_main.py")
		source.tool("python3", "-m", "ruff", "format", "--diff", "main.py", "test_main.py")
		source.tool("python3", "-m", "mypy", "--strict", "--ignore-missing-imports", "--cache-dir", cache, ".")
		// Building it would only download the packages that python3 has already.
		file = filepath.Join(name, "main.py")
	}

	w.conforms(file)
	installed := w.install(file).Plugins[0]
	if installed.Name != name || string(installed.Kind) != kind {
		t.Errorf("%+v", installed)
	}
}

func TestAGoTemplateBecomesAProcess(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, "it downloads and compiles gRPC")
	w := newWorkspace(t, nil)
	w.run("plugin", "new", "native")
	w.tool("go", "-C", "native", "mod", "download")
	w.edit("native/main.go", "import (", "import (\n\t\""+module+"sdk/process\"")
	w.edit("native/main.go", "func main() {}", "func main() { process.Serve(module) }")

	file := w.buildPlugin("native")
	w.conforms(file)
	if installed := w.install(file); installed.Plugins[0].Runtime != "process" {
		t.Errorf("%+v", installed)
	}
}

// Each mistake is made in the plugin that "anole plugin new" writes.
func TestMistakesAreToldInTheAuthorsTerms(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, "each mistake is another module to compile")
	for _, c := range []struct {
		language, kind string
		right, wrong   string
		// These are what "anole plugin test" and "anole plugin run" must say.
		fromTest, fromRun string
	}{
		{
			language: "go", kind: "loader",
			right: "return nil, nil", wrong: `panic("no words")`,
			fromTest: `an empty text: loader "slip"`, fromRun: "log: panic: no words",
		},
		{
			language: "go", kind: "chunker",
			right: "at := 0", wrong: "at := 0; doc.Text = doc.Text[:len(doc.Text)/4]",
			fromTest: "are in no chunk",
		},
		{
			language: "go", kind: "embedder",
			right: `input.Context+" "+input.Text`, wrong: `" "`,
			fromTest: "no nearer to its own text",
		},
		{
			language: "go", kind: "reranker",
			right: "hit.Score + lift", wrong: "hit.Score + 2*lift",
			fromTest: "with weight=1",
		},
		{
			language: "rust", kind: "loader",
			right: "return Ok(vec![]);", wrong: `panic!("no words");`,
			fromTest: "no words", fromRun: "src/lib.rs",
		},
	} {
		t.Run(c.language+"/"+c.kind, func(t *testing.T) {
			w := newWorkspace(t, map[string]string{"empty": ""})
			w.run("plugin", "new", "slip", "--kind", c.kind, "--lang", c.language)
			source := "slip/main.go"
			if c.language == "rust" {
				w.needRust()
				w.subfolder("slip").shareRustSDK()
				source = "slip/src/lib.rs"
			}
			w.edit(source, c.right, c.wrong)
			file := w.buildPlugin("slip")

			says := func(text string, args ...string) {
				if status := w.fails(regexp.QuoteMeta(text), args...); status != 1 {
					t.Errorf("%v: the exit status is %d", args, status)
				}
			}
			says(c.fromTest, "plugin", "test", file)
			if c.fromRun != "" {
				says(c.fromRun, "plugin", "run", file, "empty")
			}
		})
	}
}
