package find

import (
	"io/fs"
	"maps"
	"path/filepath"
	"strings"
	"testing"
)

func TestPlaceholdersAreNeitherListedNorTaken(t *testing.T) {
	original := isPlaceholder
	t.Cleanup(func() { isPlaceholder = original })
	isPlaceholder = func(info fs.FileInfo) bool { return strings.HasPrefix(info.Name(), "cloud") }
	root := write(t, t.TempDir(), tree{
		".anoleignore": "cloud-private.md", "cloud-private.md": "", "cloud.md": "", "cloud/a.md": "",
		".stub.md.icloud": "", ".here.md.icloud": "", "here.md": "",
	})
	got := map[string]string{}
	opts := Options{Observer: Observer{Enter: func(dir string) {
		if dir != root {
			t.Errorf("%s was listed", dir)
		}
	}}}
	err := Walk(t.Context(), root, opts, func(e Entry) {
		got[filepath.Base(e.Path)] += e.Skip
		if e.Err != nil {
			t.Error(e.Err)
		}
	})
	want := map[string]string{
		".anoleignore": Hidden, "cloud-private.md": AnoleIgnored,
		"cloud.md": InCloud, "cloud": InCloud, "stub.md": InCloud, "here.md": "",
	}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
