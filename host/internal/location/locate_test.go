package location

import (
	"path/filepath"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

func TestLocate(t *testing.T) {
	top := testenv.Folder(t, map[string]string{
		"home/notes/a.md": "", "project/docs/a.md": "", "has/.anole/x": "", "has/deep/er/a.md": "",
	})
	t.Setenv("HOME", filepath.Join(top, "home"))
	t.Setenv("USERPROFILE", filepath.Join(top, "home"))
	t.Setenv("XDG_DATA_HOME", filepath.Join(top, "data"))
	for _, c := range []struct{ name, wd, flag, first, want string }{
		{"the flag wins", "has", "~/kb", "deep", "home/kb"},
		{"above the path", "project", "", "../has/deep/er/a.md", "has/.anole"},
		{"above the working folder", "has/deep", "", "../../project", "has/.anole"},
		{"new, where the working folder holds the path", "project", "", "docs", "project/.anole"},
		{"new, beside a file elsewhere", "project", "", "~/notes/a.md", "home/notes/.anole"},
		{"new, never in the home folder", "home", "", "notes", "home/notes/.anole"},
		{"new, without a path", "project", "", "", "project/.anole"},
		{"new, with nothing to go by", "home", "", "", "data/anole/default"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Chdir(filepath.Join(top, c.wd))
			if got, err := Locate(c.flag, c.first); err != nil || got.String() != filepath.Join(top, c.want) {
				t.Errorf("got %s, %v; want %s", got, err, c.want)
			}
		})
	}
}
