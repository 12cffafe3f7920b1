package find_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/internal/testenv"
)

func TestSubfolderTakesWhatItsRootTakes(t *testing.T) {
	files := map[string]string{}
	for _, dir := range []string{"a/b", "a/b/old", "a/b/c", "a/b/c/old", "a/b/b/old"} {
		files[dir+"/x.md"], files[dir+"/y.txt"] = "", ""
	}
	root := testenv.Folder(t, files)
	sub := filepath.Join(root, "a", "b")
	taken := func(from string, opts find.Options) (paths []string) {
		testenv.Must(t, find.Walk(t.Context(), from, opts, func(e find.Entry) {
			if e.Skip == "" {
				paths = append(paths, strings.TrimPrefix(e.Path, sub))
			}
		}))
		return paths
	}
	cases := []find.Options{{Include: []string{"a"}}, {Include: []string{"b/"}}, {Include: []string{"a/**", "*.md"}}}
	for _, glob := range []string{
		"old", "old/", "*.txt", "a/b/old", "/a/b/old", "./a/b/old/**", "a/b/*.txt", "*/*/old", "**/b/old",
		"a/**/old/*.md", "a/{b,z}/c", "{a/b/old,a/b/c}/*.{md,rst}",
	} {
		cases = append(cases, find.Options{Exclude: []string{glob}}, find.Options{Include: []string{glob}})
	}
	for _, opts := range cases {
		below := opts.Below("a/b")
		if got, want := taken(sub, below), taken(root, opts); !slices.Equal(got, want) || len(want) == 0 {
			t.Errorf("%+v became %+v, which takes %v, not %v", opts, below, got, want)
		}
	}
	for _, glob := range []string{"a", "b", "a/**", "a/b/**"} {
		got := taken(sub, find.Options{Exclude: []string{glob}}.Below("a/b"))
		if !slices.Contains(got, filepath.FromSlash("/x.md")) {
			t.Errorf("%s keeps out the folder that was asked for: %v", glob, got)
		}
	}
}
