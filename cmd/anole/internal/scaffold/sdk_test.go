package scaffold

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// The SDK has its own copy of the licence, because Go cannot embed a file from a folder above the package.
func TestEveryNewPluginGetsTheProjectsLicense(t *testing.T) {
	want, err := os.ReadFile("../../../../LICENSE")
	if err != nil {
		t.Fatal(err)
	}
	for _, language := range Languages {
		folder := filepath.Join(t.TempDir(), "notes")
		if _, err := Write(Spec{Folder: folder, Kind: "loader", Language: language}); err != nil {
			t.Fatal(err)
		}
		got, err := os.ReadFile(filepath.Join(folder, sdkCopies[language].license))
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("a plugin in %s lacks the project's licence (%v): copy LICENSE to sdk/LICENSE", language, err)
		}
	}
}
