package find

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A tree gives each file's content, or "-> target" for a symlink.
type tree map[string]string

func write(t testing.TB, dir string, files tree) string {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			err = errors.Join(err, os.Symlink(target, path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// A listing has a line for each entry of a walk but the ignore files.
type listing []string

func walk(t testing.TB, root string, opts Options) (lines listing) {
	t.Helper()
	err := Walk(t.Context(), root, opts, func(e Entry) {
		if (e.Info != nil) != (e.Skip == "" && e.Err == nil) || e.Info != nil && !e.Info.Mode().IsRegular() {
			t.Errorf("inconsistent entry %+v", e)
		}
		rel, _ := filepath.Rel(root, e.Path)
		line := filepath.ToSlash(rel)
		if e.Dir {
			line += "/"
		}
		switch name := filepath.Base(rel); {
		case name == gitIgnore || name == anoleIgnore:
			return
		case e.Err != nil:
			line += ": error"
		case e.Skip != "":
			line += ": " + e.Skip
		case e.Named:
			line += " (named)"
		}
		lines = append(lines, line)
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func (l listing) files() []string {
	return slices.DeleteFunc(slices.Clone(l), func(line string) bool { return strings.Contains(line, ": ") })
}

func (l listing) want(t *testing.T, lines ...string) {
	t.Helper()
	if !slices.Equal(l, lines) {
		t.Errorf("got\n\t%s\nwant\n\t%s", strings.Join(l, "\n\t"), strings.Join(lines, "\n\t"))
	}
}

func TestWalk(t *testing.T) {
	for name, c := range map[string]struct {
		files tree
		root  string
		opts  Options
		want  []string
	}{
		"lexical order": {
			files: tree{"b.md": "", "a/z.md": "", "a.md": "", "C.md": ""},
			want:  []string{"C.md", "a/z.md", "a.md", "b.md"},
		},
		"defaults": {
			files: tree{
				".git/HEAD": "", ".anole/db": "", ".env": "", ".cache/a.md": "", "node_modules/x/a.md": "",
				"py/pyvenv.cfg": "", "py/LICENSE": "", "env/prod.md": "", "src/__pycache__/a.pyc": "",
			},
			want: []string{
				".cache/: hidden", ".env: hidden", "env/prod.md",
				"node_modules/: " + Dependencies, "py/: " + Dependencies, "src/__pycache__/: " + Dependencies,
			},
		},
		"a hidden root is walked": {files: tree{".notes/a.md": ""}, root: ".notes", want: []string{"a.md"}},
		"no rule applies to a file given as the root": {
			files: tree{".gitignore": "*", ".git/HEAD": "", ".env": ""},
			root:  ".env",
			opts:  Options{Exclude: []string{"*"}},
			want:  []string{". (named)"},
		},
		"include": {
			files: tree{"a.md": "", "a.txt": "", "sub/b.md": "", "sub/README": "", ".draft.md": "", ".cache/c.md": ""},
			opts:  Options{Include: []string{"*.md", "README"}},
			want: []string{
				".cache/: hidden", ".draft.md: hidden", "a.md", "a.txt: not included", "sub/README (named)", "sub/b.md",
			},
		},
		"include of a folder": {
			files: tree{"docs/api/a.txt": "", "docs/b.md": "", "src/deep/c.go": "", "lib": ""},
			opts:  Options{Include: []string{"./docs/api/", "lib/**"}},
			want:  []string{"docs/api/a.txt", "docs/b.md: not included", "lib: not included", "src/: not included"},
		},
		"include names what is skipped by default": {
			files: tree{
				".github/a.md": "", ".github/.b": "", ".env.local": "",
				"node_modules/x/a.md": "", "node_modules/y/a.md": "",
			},
			opts: Options{Include: []string{".github", ".env*", "node_modules/x/*.md"}},
			want: []string{
				".env.local", ".github/.b: hidden", ".github/a.md",
				"node_modules/x/a.md", "node_modules/y/a.md: not included",
			},
		},
		"exclude wins": {
			files: tree{"a.md": "", "old/a.md": "", "x/old/a.md": "", "x/b.md": "", "b.md": ""},
			opts:  Options{Include: []string{"*.md"}, Exclude: []string{"old", "/b.md"}},
			want:  []string{"a.md", "b.md: excluded", "old/: excluded", "x/b.md", "x/old/: excluded"},
		},
		"gitignore outside a repository": {
			files: tree{
				".gitignore": "build/\n*.log\n", "build/a.md": "", "a.log": "", "x/.gitignore": "!b.log", "x/b.log": "",
			},
			want: []string{"a.log: " + GitIgnored, "build/: " + GitIgnored, "x/b.log"},
		},
		"gitignore in UTF-16": {
			files: tree{".gitignore": "\xff\xfea\x00\r\x00\n\x00", "a": "", "b": ""},
			want:  []string{"a: " + GitIgnored, "b"},
		},
		"anoleignore outranks gitignore": {
			files: tree{".anoleignore": "a.md\n!b.md", "x/.gitignore": "b.md\n!a.md", "x/a.md": "", "x/b.md": ""},
			want:  []string{"x/a.md: " + AnoleIgnored, "x/b.md"},
		},
		"parents count within a repository": {
			files: tree{
				".git/HEAD": "", ".gitignore": "/docs/a.md", ".anoleignore": "b.md",
				"docs/a.md": "", "docs/b.md": "", "docs/c.md": "",
			},
			root: "docs", want: []string{"a.md: " + GitIgnored, "b.md: " + AnoleIgnored, "c.md"},
		},
		"parents do not count above a repository": {
			files: tree{".gitignore": "*.md", "repo/.git/HEAD": "", "repo/a.md": ""},
			root:  "repo", want: []string{"a.md"},
		},
		"a nested repository has its own rules": {
			files: tree{".gitignore": "*.md", "repo/.git/info/exclude": "*.txt", "repo/a.md": "", "repo/a.txt": ""},
			want:  []string{"repo/a.md", "repo/a.txt: " + GitExcluded},
		},
		"an ignored root is walked": {
			files: tree{
				".git/HEAD": "", ".gitignore": "*",
				"x/notes/.gitignore": "b.md", "x/notes/a.md": "", "x/notes/b.md": "",
			},
			root: "x/notes", want: []string{"a.md", "b.md: " + GitIgnored},
		},
	} {
		t.Run(name, func(t *testing.T) {
			walk(t, filepath.Join(write(t, t.TempDir(), c.files), c.root), c.opts).want(t, c.want...)
		})
	}
}

func TestWalkStops(t *testing.T) {
	root := write(t, t.TempDir(), tree{"a": "", "b": ""})
	visits := 0
	ctx, cancel := context.WithCancel(t.Context())
	err := Walk(ctx, root, Options{}, func(Entry) {
		visits++
		cancel()
	})
	if !errors.Is(err, context.Canceled) || visits != 1 {
		t.Errorf("after cancelling: %v, %d visits", err, visits)
	}
	if err := Walk(t.Context(), filepath.Join(root, "missing"), Options{}, nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with no root: %v", err)
	}
}

func TestCheckGlobs(t *testing.T) {
	if err := CheckGlobs([]string{"*.md", "docs/**", "{a,b}/[0-9]*"}); err != nil {
		t.Error(err)
	}
	for glob, want := range map[string]string{
		"": "empty", "[a": "malformed", "{a": "malformed", "!*.md": "exclude", "../x": "leaves",
	} {
		if err := CheckGlobs([]string{glob}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", glob, err, want)
		}
	}
}

func TestIgnoreFilesCountFromTheTop(t *testing.T) {
	top := write(t, t.TempDir(), tree{
		".gitignore": "a.md", ".anoleignore": "/x/b.md", "x/a.md": "", "x/b.md": "", "x/c.md": "",
	})
	top, _ = filepath.EvalSymlinks(top)
	walk(t, filepath.Join(top, "x"), Options{Top: top}).want(t, "a.md: "+GitIgnored, "b.md: "+AnoleIgnored, "c.md")
}

func TestRulesFitDecomposedNames(t *testing.T) {
	root := write(t, t.TempDir(), tree{".anoleignore": "priv\u00e9/", "prive\u0301/a.md": "", "e\u0301te\u0301.md": ""})
	if files := walk(t, root, Options{Exclude: []string{"\u00e9t\u00e9.md"}}).files(); len(files) > 0 {
		t.Errorf("took %q", files)
	}
}

func TestWhySkippedAgreesWithAWalk(t *testing.T) {
	files := tree{
		".gitignore": "build/", ".anoleignore": "*.log", ".docker/config.json": "", ".git/config": "", "id_rsa": "",
		"build/x/a.md": "", "a.log": "", "old/a.md": "", "py/pyvenv.cfg": "", "py/a.md": "", "a.md": "", "sub/b.md": "",
	}
	root := write(t, t.TempDir(), files)
	opts := Options{Exclude: []string{"old"}}
	taken := walk(t, root, opts).files()
	for name := range files {
		reason, err := WhySkipped(root, filepath.Join(root, name), opts)
		if err != nil || (reason == "") != slices.Contains(taken, name) {
			t.Errorf("%s: %q, %v, and a walk takes %q", name, reason, err, taken)
		}
	}
}
