package find

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/anole/anole/host/internal/placeholder"
	"github.com/anole/anole/internal/userpath"
)

const (
	gitIgnore   = ".gitignore"
	anoleIgnore = ".anoleignore"
)

// An ignoreFile is the patterns of one file, in order.
type ignoreFile struct {
	patterns []pattern
	// depth is the number of leading names in a node's path that lead to the folder which the file applies to.
	depth  int
	reason string
}

// rules are the ignore files in force in a folder, outermost first. As in
// ripgrep, any of ours outranks any of git's, so "!name" in one .anoleignore
// at the top brings back what git leaves out anywhere below.
type rules struct {
	anole, git []ignoreFile
	// global is the user's own file, which ranks lowest.
	global     ignoreFile
	repository *repository
	// ignored is why git ignores the folder itself. It was entered only for the files that git tracks in it.
	ignored string
	// consult is [Options.Consult].
	consult func(path string)
	// gitCache has git's answers so far.
	gitCache *Git
}

// lastMatch finds the last pattern that fits a path. The reason is empty if that pattern is negated.
func lastMatch(files []ignoreFile, names []string, dir bool) (reason string, matched bool) {
	for _, f := range slices.Backward(files) {
		for _, p := range slices.Backward(f.patterns) {
			if !p.match(names[f.depth:], dir) {
				continue
			}
			if p.negated {
				return "", true
			}
			return f.reason, true
		}
	}
	return "", false
}

// ignore returns the reason for ignoring a path, if there is one, and the rules that a folder passes on.
func (r rules) ignore(names []string, dir bool) (reason string, inside rules) {
	reason, matched := lastMatch(r.anole, names, dir)
	if matched {
		r.ignored = ""
		return reason, r
	}
	if r.ignored == "" {
		r.ignored, matched = lastMatch(r.git, names, dir)
		if !matched {
			r.ignored, _ = lastMatch([]ignoreFile{r.global}, names, dir)
		}
	}
	if r.ignored != "" && r.repository.tracks(names, dir) {
		return "", r
	}
	return r.ignored, r
}

// enter returns the rules with a folder's own ignore files added. The function has reports whether the folder may hold
// a name, which saves a system call for each file that is absent.
func (r rules) enter(dir string, depth int, has func(name string) bool) (_ rules, err error) {
	// A repository is not bound by the one around it.
	if has(".git") && exists(filepath.Join(dir, ".git")) {
		r.repository = &repository{git: r.gitCache, top: dir, depth: depth}
		r.global.depth = depth
		r.ignored = ""
		file := gitFileInCloud(dir)
		if file != "" {
			return r, fmt.Errorf("cannot tell what to ignore without %s: %w", file, placeholder.Err)
		}
		r.git, err = r.add(nil, excludeFile(dir), depth, GitExcluded)
		if err != nil {
			return r, err
		}
	}
	if has(gitIgnore) {
		r.git, err = r.add(r.git, filepath.Join(dir, gitIgnore), depth, GitIgnored)
		if err != nil {
			return r, err
		}
	}
	if has(anoleIgnore) {
		r.anole, err = r.add(r.anole, filepath.Join(dir, anoleIgnore), depth, AnoleIgnored)
	}
	return r, err
}

// mayHave is the argument of [rules.enter] for a folder that has not been listed.
func mayHave(string) bool { return true }

func (r rules) add(files []ignoreFile, path string, depth int, reason string) ([]ignoreFile, error) {
	file, err := r.read(path, depth, reason)
	return append(slices.Clip(files), file), err
}

func (r rules) read(path string, depth int, reason string) (ignoreFile, error) {
	if r.consult != nil {
		r.consult(path)
	}
	text, err := readText(path)
	if err != nil {
		return ignoreFile{}, fmt.Errorf("cannot tell what to ignore: %w", err)
	}
	return ignoreFile{parsePatterns(norm.NFC.String(text)), depth, reason}, nil
}

// inheritedRules returns the rules that the folders above root pass down, and the names that lead to root from the
// first of those folders. That is the top of root's repository or [Options.Top], whichever is higher.
func inheritedRules(root string, opts Options) (r rules, names []string, err error) {
	repository := repositoryOf(root)
	dir := root
	for _, top := range []string{repository, opts.Top} {
		if top != "" && userpath.Within(top, dir) {
			dir = top
		}
	}
	r.consult = opts.Consult
	r.gitCache = cmp.Or(opts.Git, new(Git))
	// The home folder may be another user's, as it is under sudo, and git then goes on without the file too.
	r.global, _ = r.read(r.gitCache.globalIgnoreFile(root, repository), 0, GitGlobal)

	folders, _ := within(dir, root)
	for depth, folder := range folders {
		r, err = r.enter(dir, depth, mayHave)
		if err != nil {
			return r, nil, err
		}
		names = append(names, norm.NFC.String(folder))
		r.anole = overrule(r.anole, names)
		r.git = overrule(r.git, names)
		dir = filepath.Join(dir, folder)
	}
	return r, names, nil
}

// overrule leaves out the patterns that ignore a folder which the user has named. Otherwise the "*" of a dotfiles
// repository would empty it. The other patterns still hold inside it.
func overrule(files []ignoreFile, folder []string) []ignoreFile {
	reason, _ := lastMatch(files, folder, true)
	if reason == "" {
		return files
	}
	var rest []ignoreFile
	for _, f := range files {
		ignoresFolder := func(p pattern) bool { return !p.negated && p.match(folder[f.depth:], true) }
		f.patterns = slices.DeleteFunc(slices.Clone(f.patterns), ignoresFolder)
		rest = append(rest, f)
	}
	return rest
}

// repositoryOf returns the top of the repository that holds a folder, or "".
func repositoryOf(dir string) string {
	for above := range userpath.Upwards(dir) {
		if exists(filepath.Join(above, ".git")) {
			return above
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// readText returns the text of a regular file. For anything else it returns "", since opening a FIFO would block.
func readText(path string) (string, error) {
	if placeholder.IsAt(path) {
		return "", fmt.Errorf("%s: %w", filepath.Base(path), placeholder.Err)
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrPermission) {
		return "", err
	}
	if err != nil || !userpath.IsFile(info) {
		return "", nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	data, err = toUTF8(data)
	return string(data), err
}

// toUTF8 follows a byte order mark, because Windows PowerShell's ">" writes UTF-16.
func toUTF8(data []byte) ([]byte, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}
