// Package scaffold does the work of "anole plugin new" and "anole plugin build". [Write] makes a plugin's folder from
// the templates and a copy of the SDK, and [Build] compiles such a folder.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/anole/anole/internal/fault"
)

//go:embed templates
var templates embed.FS

// The kinds and languages that have a template.
var (
	Kinds     = []string{"loader", "chunker", "embedder", "reranker", "captioner", "source", "transformer", "expander"}
	Languages = []string{"go", "rust", "python"}
)

// validName matches the names that the contract, Go and Cargo all accept. It is compiled where it
// is used, so that other commands do not pay for it at startup.
const validName = `^[A-Za-z][A-Za-z0-9_-]{0,63}$`

// Spec says what to write. The folder's last element names the plugin.
type Spec struct{ Folder, Kind, Language string }

// Name is the name of the plugin.
func (s Spec) Name() string { return filepath.Base(s.Folder) }

// Scheme returns the scheme for the addresses of a source plugin: "my-wiki" for the name "My_Wiki".
// A scheme has 2 to 32 characters and no underscore.
func (s Spec) Scheme() string {
	scheme := strings.ToLower(strings.ReplaceAll(s.Name(), "_", "-"))
	isTaken := slices.Contains([]string{"http", "https", "site", "text"}, scheme)
	if len(scheme) == 1 || isTaken {
		return scheme + "-source"
	}
	return scheme[:min(len(scheme), 32)]
}

// Input returns the arguments with which "anole plugin run" can try the new plugin from within its folder.
func (s Spec) Input() string {
	switch s.Kind {
	case "loader":
		return "testdata/sample." + strings.ToLower(s.Name())
	case "source":
		return "testdata/site"
	case "transformer":
		return "testdata/sample.md"
	case "expander":
		return `"who owns the db?"`
	case "reranker":
		return `README.md --query "sandboxed"`
	case "captioner":
		return "PICTURE"
	}
	return "README.md"
}

// Check returns an error if the name, the kind or the language is not valid.
func (s Spec) Check() *fault.Error {
	switch {
	case !regexp.MustCompile(validName).MatchString(s.Name()):
		return fault.Invalid("Use up to 64 letters, digits, - and _, and start with a letter.",
			"%q cannot be a plugin's name", s.Name())
	case !slices.Contains(Kinds, s.Kind):
		return fault.Invalid("Give --kind one of "+strings.Join(Kinds, ", ")+".", "there is no kind %q", s.Kind)
	case !slices.Contains(Languages, s.Language):
		return fault.Invalid("Give --lang go, rust or python. For another language, see docs/plugin-contract.md.",
			"there is no template in %q", s.Language)
	}
	return nil
}

// Write makes the folder, and returns the files that are the author's to edit.
func Write(s Spec) ([]string, error) {
	entries, err := os.ReadDir(s.Folder)
	isFree := len(entries) == 0 && (err == nil || errors.Is(err, fs.ErrNotExist))
	if !isFree {
		return nil, fault.Invalid("Choose another name, or move it away.", "%s exists already", s.Folder)
	}

	files, err := render(s)
	if err != nil {
		return nil, err
	}
	isSDK := func(name string) bool { return strings.HasPrefix(name, sdkFolder+"/") }
	editable := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), isSDK)
	if err := addSDK(files, s.Language); err != nil {
		return nil, err
	}

	for name, data := range files {
		path := filepath.Join(s.Folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, err
		}
		if err := os.WriteFile(path, data, 0o666); err != nil {
			return nil, err
		}
	}
	return editable, nil
}

// render fills in the templates, and returns the plugin's files by their paths. A template whose name starts
// with "./", such as "./go.mod", gives the file of that name. The others are fragments that those share.
func render(s Spec) (map[string][]byte, error) {
	folder := "templates/" + s.Language + "/"
	set, err := template.New("").Delims("<<", ">>").Funcs(template.FuncMap{"lower": strings.ToLower}).
		ParseFS(templates, "templates/*.tmpl", folder+"project*.tmpl", folder+s.Kind+".tmpl")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, t := range set.Templates() {
		name, isFile := strings.CutPrefix(t.Name(), "./")
		if !isFile {
			continue
		}
		var out bytes.Buffer
		if err := t.Execute(&out, s); err != nil {
			return nil, err
		}
		if out.Len() > 0 {
			files[strings.ReplaceAll(name, "NAME", strings.ToLower(s.Name()))] = out.Bytes()
		}
	}
	return files, nil
}
