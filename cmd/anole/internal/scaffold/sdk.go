package scaffold

import (
	"io/fs"
	"path"
	"strings"

	"github.com/anole/anole/sdk"
)

// sdkFolder holds a Go or Rust plugin's copy of the SDK, so that the plugin builds without anole's repository.
const sdkFolder = "anole-sdk"

// sdkCopies says for each language which part of [sdk.SourceCode] a new plugin gets, and where it goes.
// Python finds its package beside the script.
var sdkCopies = map[string]struct{ from, to, license string }{
	"go":     {from: ".", to: sdkFolder + "/sdk", license: sdkFolder + "/LICENSE"},
	"rust":   {from: "rust", to: sdkFolder, license: sdkFolder + "/LICENSE"},
	"python": {from: "python/anole_sdk", to: "anole_sdk", license: "anole_sdk/LICENSE"},
}

// addSDK adds a copy of the language's SDK, and its licence, to the files of a new plugin.
func addSDK(files map[string][]byte, language string) error {
	layout := sdkCopies[language]
	license, err := fs.ReadFile(sdk.SourceCode(), "LICENSE")
	if err != nil {
		return err
	}
	files[layout.license] = license

	source, err := fs.Sub(sdk.SourceCode(), layout.from)
	if err != nil {
		return err
	}
	return fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if language == "go" && !isGoLibraryFile(name) {
			return nil
		}
		files[path.Join(layout.to, name)], err = fs.ReadFile(source, name)
		return err
	})
}

// isGoLibraryFile reports whether a Go plugin needs a file of the SDK. It does not need sourcecode.go, which would
// not even compile without the other languages' files.
func isGoLibraryFile(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && name != "sourcecode.go"
}
