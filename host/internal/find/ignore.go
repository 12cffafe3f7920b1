package find

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	gitIgnore   = ".gitignore"
	anoleIgnore = ".anoleignore"
)

// An ignoreFile is the patterns of one file, in order.
type ignoreFile struct {
	patterns []pattern
	depth    int // how many names of a path lead to the folder that it governs
	reason   string
}

// rules are the ignore files in force in a folder, outermost first. As in
// ripgrep, any of ours outranks any of git's, so "!name" in one .anoleignore
// at the top brings back what git leaves out anywhere below.
type rules struct{ git, anole []ignoreFile }

// ignore returns the reason for ignoring a path, if there is one.
func (r rules) ignore(names []string, dir bool) string {
	for _, files := range [...][]ignoreFile{r.anole, r.git} {
		for _, f := range slices.Backward(files) {
			for _, p := range slices.Backward(f.patterns) {
				if !p.match(names[f.depth:], dir) {
					continue
				}
				if p.negated {
					return ""
				}
				return f.reason
			}
		}
	}
	return ""
}

// enter adds a folder's own ignore files. has may rule out a name without a system call.
func (r rules) enter(dir string, depth int, has func(name string) bool) (_ rules, err error) {
	if has(".git") && exists(filepath.Join(dir, ".git")) { // a repository is not bound by the one around it
		if r.git, err = withFile(nil, excludeFile(dir), depth, GitExcluded); err != nil {
			return r, err
		}
	}
	if has(gitIgnore) {
		if r.git, err = withFile(r.git, filepath.Join(dir, gitIgnore), depth, GitIgnored); err != nil {
			return r, err
		}
	}
	if has(anoleIgnore) {
		r.anole, err = withFile(r.anole, filepath.Join(dir, anoleIgnore), depth, AnoleIgnored)
	}
	return r, err
}

// mayHave serves [rules.enter] in a folder that has not been listed.
func mayHave(string) bool { return true }

func withFile(files []ignoreFile, path string, depth int, reason string) ([]ignoreFile, error) {
	text, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("cannot tell what to ignore: %w", err)
	}
	return append(slices.Clip(files), ignoreFile{parsePatterns(text), depth, reason}), nil
}

// inheritedRules returns the rules that the folders above root pass down, up to
// the top of its repository, and the names that lead from there to root.
func inheritedRules(root string) (r rules, names []string, err error) {
	dir := root
	for !exists(filepath.Join(dir, ".git")) {
		if dir == filepath.Dir(dir) {
			return rules{}, nil, nil
		}
		dir = filepath.Dir(dir)
	}
	names, _ = within(dir, root)
	for depth, name := range names {
		if r, err = r.enter(dir, depth, mayHave); err != nil {
			return rules{}, nil, err
		}
		// The user named a folder that these rules disown, so they have no say
		// in it. Otherwise the "*" of a dotfiles repository would empty it.
		if r.ignore(names[:depth+1], true) != "" {
			r = rules{}
		}
		dir = filepath.Join(dir, name)
	}
	return r, names, nil
}

// excludeFile finds a repository's info/exclude. In a submodule or a linked
// worktree, .git is a file that says where to look.
func excludeFile(top string) string {
	resolve := func(base, path string) string {
		if path = strings.TrimSpace(path); filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(base, path)
	}
	dir := filepath.Join(top, ".git")
	pointer, _ := readText(dir)
	if target, ok := strings.CutPrefix(pointer, "gitdir:"); ok {
		dir = resolve(top, target)
		common, _ := readText(filepath.Join(dir, "commondir"))
		dir = resolve(dir, common)
	}
	return filepath.Join(dir, "info", "exclude")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// readText returns the text of a regular file, and none for anything else,
// since opening a FIFO would block.
func readText(path string) (string, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrPermission) {
		return "", err
	}
	if err != nil || !info.Mode().IsRegular() {
		return "", nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	// Windows PowerShell's ">" writes UTF-16, with a byte order mark.
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(data), err
}
