package find

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

// git runs git without the machine's own configuration.
func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") == "" {
		t.Skip("git is not installed")
	}
	cmd := exec.Command("git", append([]string{
		"-c", "core.excludesFile=", "-c", "core.ignoreCase=false",
		"-c", "user.name=test", "-c", "user.email=test@example.com",
	}, args...)...)
	cmd.Dir = dir
	// A git hook that runs the tests has variables that point at its own repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %v: %v", args, err)
	}
	return string(out)
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// patternParts are what random rules have between their slashes. The common ones are listed twice.
var patternParts = []string{
	"a", "b", "a", "b", "*", "*", "**", "**", "***", "?", "??", "a*", "*b", "*a*", "**b", "*.md", "a.md",
	"[ab]", "[!a]", "[^a]*", "[a-c].md", "[c-a]", "[]a]", "[a-]", "[a/b]", "[a",
	"[[:digit:]]*", "[[:alpha:]x]", "[[:no:]]", "[[:punct:]]*",
	`\[x\]`, "[x]", `\#c`, "#c", `\!d`, "!d", "e f", `e\ f`, `\a`, `a\`, "{a,b}", "é", "[é]?", "A", "",
}

func randomRules(r *rand.Rand) string {
	var out strings.Builder
	out.WriteString(pick(r, "", "", "", "\uFEFF"))
	for range r.IntN(6) {
		parts := make([]string, pick(r, 1, 1, 1, 2, 2, 3))
		for i := range parts {
			parts[i] = pick(r, patternParts...)
		}
		out.WriteString(pick(r, "", "", "!") + pick(r, "", "", "", "/"))
		out.WriteString(strings.Join(parts, "/") + pick(r, "", "", "", "/"))
		out.WriteString(pick(r, "", "", "", "", "", " ", "  ", `\ `, "\t") + pick(r, "\n", "\n", "\r\n"))
	}
	return out.String()
}

func TestIgnoresWhatGitIgnores(t *testing.T) {
	top := t.TempDir()
	git(t, top, "init", "--quiet")
	folders := []string{".", "a", "b", "a/a", "a/b", "b/a", "a/b/a", "b/ab"}
	for _, folder := range folders {
		for _, name := range []string{"a", "b", "c", "a.md", "bb", "1x", "[x]", "#c", "!d", "e f", "{a,b}", "é"} {
			if file := path.Join(folder, name); !slices.Contains(folders, file) {
				write(t, top, tree{file: ""})
			}
		}
	}

	for seed := range uint64(testenv.Size(60, 300)) {
		r := rand.New(rand.NewPCG(seed, 0))
		rules := tree{}
		for _, file := range []string{".git/info/exclude", ".gitignore", "a/.gitignore", "a/b/.gitignore"} {
			rules[file] = randomRules(r)
		}
		write(t, top, rules)

		root := filepath.Join(top, pick(r, ".", ".", "a", "a/b"))
		want := strings.Split(git(t, root, "ls-files", "-z", "--others", "--exclude-standard"), "\x00")
		want = slices.DeleteFunc(want, func(f string) bool { return f == "" || path.Base(f) == gitIgnore })
		if len(want) == 0 && root != top {
			continue // The root itself may be ignored, which Walk overrules.
		}
		got := walk(t, root, Options{}).files()
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d, in %s, with rules %q:\nonly here: %q\nonly in git: %q",
				seed, root, rules, without(got, want), without(want, got))
		}
	}
}

func without(list, others []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(s string) bool { return slices.Contains(others, s) })
}

func TestLinkedWorktreeSharesTheExcludeFile(t *testing.T) {
	dir := write(t, t.TempDir(), tree{"main/a.md": ""})
	main := filepath.Join(dir, "main")
	git(t, main, "init", "--quiet")
	git(t, main, "commit", "--quiet", "--allow-empty", "--message", "Start")
	git(t, main, "worktree", "add", "--quiet", "../linked")
	write(t, dir, tree{"main/.git/info/exclude": "*.log\n", "linked/a.log": "", "linked/a.md": ""})

	walk(t, filepath.Join(dir, "linked"), Options{}).want(t, "a.log: "+GitExcluded, "a.md")
}

func TestGlobalIgnoreFile(t *testing.T) {
	home := write(t, t.TempDir(), tree{".config/git/ignore": "a.md", "mine": "b.md\nc.md"})
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	root := write(t, t.TempDir(), tree{"a.md": "", "b.md": "", "c.md": "", ".gitignore": "!c.md"})
	walk(t, root, Options{}).want(t, "a.md: "+GitGlobal, "b.md", "c.md")

	git(t, root, "init", "--quiet")
	write(t, home, tree{".gitconfig": "[include]\npath = more", "more": "[core]\nexcludesFile = ~/mine"})
	walk(t, root, Options{}).want(t, "a.md", "b.md: "+GitGlobal, "c.md")
}

func TestTrackedFilesAreNotIgnored(t *testing.T) {
	root := write(t, t.TempDir(), tree{
		".gitignore": "*.log\nbuild/\nout/", ".anoleignore": "mine.log",
		"kept.log": "", "other.log": "", "mine.log": "", "build/kept.md": "", "build/other.md": "", "out/a.md": "",
	})
	git(t, root, "init", "--quiet")
	git(t, root, "add", "--force", "kept.log", "mine.log", "build/kept.md")
	// A repository's configuration must not get to run a program.
	git(t, root, "config", "core.fsmonitor", "touch ran")
	walk(t, root, Options{}).want(t, "build/kept.md", "build/other.md: "+GitIgnored, "kept.log",
		"mine.log: "+AnoleIgnored, "other.log: "+GitIgnored, "out/: "+GitIgnored)
	if exists(filepath.Join(root, "ran")) {
		t.Error("git ran the repository's monitor")
	}
}
