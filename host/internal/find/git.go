package find

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/anole/anole/host/internal/placeholder"
	"github.com/anole/anole/internal/userpath"
)

// gitTimeout ends a git that hangs, as it can on a network disk.
const gitTimeout = 10 * time.Second

// askGit returns what a git command prints in a folder, or "" if it fails or there is no git.
// The repository may be a stranger's, so its configuration is not allowed to start a monitor or a fetch.
func askGit(dir string, args ...string) string {
	if gitFileInCloud(dir) != "" {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=", "-C", dir}, args...)...)
	// Under a git hook, these variables point at the repository that runs the hook.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	cmd.Env = append(cmd.Env, "GIT_ALLOW_PROTOCOL=", "HOME="+userpath.Home())
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return string(out)
}

// gitFileInCloud returns a placeholder that git would download if it were asked about a repository, or "".
func gitFileInCloud(top string) string {
	for _, name := range []string{".git", ".git/HEAD", ".git/config", ".git/index"} {
		if placeholder.IsAt(filepath.Join(top, name)) {
			return name
		}
	}
	return ""
}

// Git remembers git's answers, so that many walks in one repository ask it once. It does not notice changes, and is
// not safe for concurrent use. The zero value is ready.
type Git struct {
	// Both maps are keyed by the top folder of the repository, which is "" outside any.
	ignoreFiles map[string]string
	tracked     map[string][]string
}

// remember returns the answer under a key, and asks for it if there is none.
func remember[T any](answers *map[string]T, key string, ask func() T) T {
	if *answers == nil {
		*answers = map[string]T{}
	}
	if _, known := (*answers)[key]; !known {
		(*answers)[key] = ask()
	}
	return (*answers)[key]
}

// globalIgnoreFile returns the path of the user's own ignore file for a folder, whose repository may be "".
func (g *Git) globalIgnoreFile(dir, repository string) string {
	return remember(&g.ignoreFiles, repository, func() string {
		return findGlobalIgnoreFile(cmp.Or(repository, dir), repository != "")
	})
}

// trackedFiles lists the files of a repository in order.
func (g *Git) trackedFiles(top string) []string {
	return remember(&g.tracked, top, func() []string {
		files := strings.Split(norm.NFC.String(askGit(top, "ls-files", "-z", "--cached")), "\x00")
		slices.Sort(files)
		return files
	})
}

// findGlobalIgnoreFile looks for the user's own ignore file as git would in a folder.
func findGlobalIgnoreFile(dir string, inRepository bool) string {
	configDir := os.Getenv("XDG_CONFIG_HOME")
	if configDir == "" {
		configDir = filepath.Join(userpath.Home(), ".config")
	}
	configs := []string{
		os.Getenv("GIT_CONFIG_GLOBAL"),
		filepath.Join(userpath.Home(), ".gitconfig"),
		filepath.Join(configDir, "git", "config"),
	}
	// On a Mac that has never had git, running it opens a dialog that offers to install it.
	if inRepository || slices.ContainsFunc(configs, exists) {
		path := strings.TrimSpace(askGit(dir, "config", "--path", "--get", "core.excludesFile"))
		if path != "" {
			return resolve(dir, path)
		}
	}
	return filepath.Join(configDir, "git", "ignore")
}

// excludeFile finds a repository's info/exclude. In a submodule or a linked
// worktree, .git is a file that says where to look.
func excludeFile(top string) string {
	dir := filepath.Join(top, ".git")
	pointer, _ := readText(dir)
	if target, ok := strings.CutPrefix(pointer, "gitdir:"); ok {
		dir = resolve(top, target)
		common, _ := readText(filepath.Join(dir, "commondir"))
		dir = resolve(dir, common)
	}
	return filepath.Join(dir, "info", "exclude")
}

// resolve reads a path that git has written, which may be relative to a folder.
func resolve(dir, path string) string {
	path = strings.TrimSpace(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// A repository knows which files git tracks. Git's ignore rules do not apply to tracked files.
type repository struct {
	git *Git
	top string
	// depth is the number of leading names in a node's path that lead to the repository's top.
	depth int
}

// tracks reports whether git tracks a file, or anything in a folder. A nil repository tracks nothing.
func (r *repository) tracks(names []string, dir bool) bool {
	if r == nil {
		return false
	}
	files := r.git.trackedFiles(r.top)
	path := strings.Join(names[r.depth:], "/")
	_, found := slices.BinarySearch(files, path)
	if found || !dir {
		return found
	}
	next, _ := slices.BinarySearch(files, path+"/")
	return next < len(files) && strings.HasPrefix(files[next], path+"/")
}
