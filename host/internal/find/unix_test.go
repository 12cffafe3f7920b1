//go:build unix

package find

import (
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
)

func TestSymlinks(t *testing.T) {
	dir := write(t, t.TempDir(), tree{
		"root/z.md": "", "root/sub/b.md": "", "root/.env": "",
		"out/c.md": "", "out/back": "-> ../root", "out/self": "-> .",
		"root/a.md": "-> z.md", "root/alias": "-> sub", "root/sub/up": "-> ..",
		"root/broken": "-> nowhere", "root/cycle": "-> cycle", "root/env.md": "-> .env",
		"root/out": "-> ../out", "root/out.md": "-> ../out/c.md", "root/parent": "-> ..", "link": "-> root",
	})
	common := []string{
		".env: hidden", "sub/b.md", "z.md",
		"a.md: " + Duplicate, "alias/: " + Duplicate,
		"broken: " + BrokenLink, "cycle: " + BrokenLink, "env.md: " + LinksToSkipped,
	}
	for _, root := range []string{"root", "link"} {
		root = filepath.Join(dir, root)
		walk(t, root, Options{}).want(t, append(common,
			"out/: "+LeavesRoot, "out.md: "+LeavesRoot, "parent/: "+LeavesRoot, "sub/up/: "+Duplicate)...)
	}
}

func TestLinkReachesWhatIsMerelyNotIncluded(t *testing.T) {
	root := write(t, t.TempDir(), tree{
		"src/README.md": "", "src/.gitignore": "key.md", "src/key.md": "",
		"docs/index.md": "-> ../src/README.md", "docs/key.md": "-> ../src/key.md",
	})
	walk(t, root, Options{Include: []string{"/docs"}}).
		want(t, "src/: "+NotIncluded, "docs/index.md", "docs/key.md: "+LinksToSkipped)
}

func TestFIFOsAreNotOpened(t *testing.T) {
	root := write(t, t.TempDir(), tree{"a.md": ""})
	for _, name := range []string{"pipe.md", gitIgnore, ".git"} {
		if err := syscall.Mkfifo(filepath.Join(root, name), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	walk(t, root, Options{}).want(t, "a.md", "pipe.md: "+NotRegular)
	walk(t, filepath.Join(root, "pipe.md"), Options{}).want(t, ".: "+NotRegular)
}

func TestUnreadableFolderDoesNotEndTheWalk(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("the superuser can read everything")
	}
	root := write(t, t.TempDir(), tree{"a/x.md": "", "b/.gitignore": "x.md", "b/x.md": "", "c.md": ""})
	for _, name := range []string{"a", "b/.gitignore"} {
		if err := os.Chmod(filepath.Join(root, name), 0); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = os.Chmod(filepath.Join(root, name), 0o755) })
	}
	walk(t, root, Options{}).want(t, "a/: error", "b/: error", "c.md")
}

func TestOddNamesAreUnaltered(t *testing.T) {
	names := []string{" a\n.md", `b\*.md`, "cafe\u0301.md"}
	if runtime.GOOS == "linux" { // macOS rejects a name that is not UTF-8
		names = append(names, "d\xe9j\xe0.md")
	}
	root := t.TempDir()
	for _, name := range names {
		write(t, root, tree{name: ""})
	}
	walk(t, root, Options{Include: []string{"*.md"}}).want(t, names...)
}
