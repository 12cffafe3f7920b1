package host_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/store"
)

// oaks returns a new database in a folder whose files all have the word "oak".
func oaks(t *testing.T, names ...string) *kb {
	files := map[string]string{}
	for _, name := range names {
		files[name] = "oak"
	}
	k := newKB(t, files)
	k.ingest(hashed)
	return k
}

// mention ingests a path as "anole search QUERY PATH" does: without the user having asked for an ingest.
func (k *kb) mention(name string, exclude ...string) {
	k.Helper()
	k.run(host.IngestRequest{Paths: []string{k.path(name)}, Exclude: exclude, Unattended: true})
}

// storeRoots replaces the roots, to give a database those that an earlier release wrote.
func (k *kb) storeRoots(roots ...backend.Root) {
	db := store.Open(k.Database())
	defer db.Close()
	lease, err := db.Lease(k.Context(), func(string) {})
	must(k, err)
	defer lease.Release()
	var s backend.Settings
	must(k, lease.View(k.Context(), func(r backend.Reader) error {
		s = r.State().Settings
		return nil
	}))
	s.Roots = roots
	must(k, lease.Commit(k.Context(), backend.Change{Settings: &s}))
}

func TestSubfolderThatBecomesIgnoredGoes(t *testing.T) {
	for name, share := range map[string]func(*kb){
		"searched": func(k *kb) {
			k.ingest(nil, "n")
			k.mention("n/sub")
		},
		"ingested first": func(k *kb) {
			k.ingest(nil, "n/sub")
			k.ingest(nil, "n")
		},
		"given as a root": func(k *kb) {
			k.ingest(nil, "n")
			k.assistant(k.path("n/sub")).ingest(nil, "n/sub")
		},
	} {
		t.Run(name, func(t *testing.T) {
			k := oaks(t, "n/sub/b.md", "n/sub/pay.private.md")
			k.write("n/.gitignore", "*.private.md")
			share(k)
			k.write("n/.gitignore", "*.private.md\nsub/")
			k.sync()
			k.finds("oak")
			k.assistant().isRefused("n/sub/b.md")

			// Naming it now overrules the one pattern that ignores it.
			k.ingest(nil, "n/sub")
			k.ingest(nil, "n")
			k.finds("oak", "n/sub/b.md")
		})
	}
}

func TestFolderNamedInSpiteOfARuleStays(t *testing.T) {
	k := oaks(t, "n/build/a.md", "n/.notes/b.md", "n/other/c.md")
	k.write("n/.gitignore", "build/")
	k.ingest(nil, "n/build", "n/.notes", "n/other")
	k.ingest(nil, "n")
	k.run(host.IngestRequest{Paths: []string{k.path("n")}, Include: []string{"docs/**"}})
	k.sync()
	k.finds("oak", "n/.notes/b.md", "n/build/a.md", "n/other/c.md")
}

func TestExclusionThatIsGivenAgainHolds(t *testing.T) {
	k := oaks(t, "n/a.md", "n/priv/p.md")
	k.exclude("n", "priv")
	k.mention("n/priv")
	k.finds("oak", "n/a.md", "n/priv/p.md")
	k.exclude("n", "priv")
	k.finds("oak", "n/a.md")
}

func TestExclusionsAddUp(t *testing.T) {
	k := oaks(t, "n/sub/b.md", "n/sub/x.txt", "n/sub/priv/p.md")
	k.exclude("n", "priv")
	k.mention("n/sub", "*.txt")
	k.finds("oak", "n/sub/b.md")
	k.exclude("n")
	k.finds("oak", "n/sub/b.md", "n/sub/priv/p.md")
}

func TestSubfoldersExclusionOutlastsItsParents(t *testing.T) {
	k := oaks(t, "n/sub/b.md", "n/sub/priv/p.md")
	k.exclude("n/sub", "priv")
	for _, glob := range []string{"sub", "priv"} {
		k.exclude("n", glob)
		k.exclude("n")
		k.finds("oak", "n/sub/b.md")
	}
}

func TestEarlierReleasesExclusionReachesASubfolder(t *testing.T) {
	needsFolder(t)
	k := oaks(t, "n/sub/b.md", "n/sub/priv/p.md")
	k.ingest(nil, "n/sub")
	k.storeRoots(
		backend.Root{Source: "n/sub", ByUser: true},
		backend.Root{Source: "n", ByUser: true, Exclude: []string{"priv"}},
	)
	k.sync()
	k.finds("oak", "n/sub/b.md")
}

func TestEarlierReleasesToolFilesAreJudgedWithTheirFolders(t *testing.T) {
	needsFolder(t)
	names := []string{"e/.docker/a.md", "e/ig/deep/b.md", "e/ok/c.md", ".local/share/notes/d.md", ".aws/e.md"}
	home := testenv.Folder(t, map[string]string{"e/.gitignore": "ig", ".gitignore": "*", "p/.keep": ""})
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	k := openKB(t, filepath.Join(home, "p"))
	var roots []backend.Root
	for _, name := range names {
		k.write("../"+name, "oak")
		k.ingest(hashed, "../"+name)
		roots = append(roots, backend.Root{Source: backend.Name(filepath.ToSlash(k.path("../" + name)))})
	}
	k.storeRoots(roots...)
	k.sync()
	k.finds("oak", string(roots[3].Source), string(roots[2].Source))
}

func TestServersGlobsBindItsAssistant(t *testing.T) {
	k := oaks(t, "a.md", "a.txt", "priv/p.md", "b/c.md", "b/priv/q.md")
	t.Chdir(k.dir)
	server := &kb{t, k.Limit([]string{"*.md"}, []string{"priv"}).Confine(), k.dir}
	for _, name := range []string{"priv", "b/priv/q.md", "a.txt"} {
		server.isRefused(name)
	}
	server.ingest(nil, "b", ".")
	k.sync()
	k.finds("oak", "a.md", "b/c.md")

	k.exclude(".")
	k.finds("oak", "a.md", "a.txt", "b/c.md", "b/priv/q.md", "priv/p.md")
}

func TestServersExclusionHoldsInsideTheUsersRoot(t *testing.T) {
	k := oaks(t, "n/priv/a.md", "n/{b}[1]/c.md")
	k.ingest(nil, "n")
	k.write("n/{b}[1]/priv/q.md", "oak")
	server := &kb{t, k.Limit(nil, []string{"priv"}).Confine(k.path("n/{b}[1]")), k.dir}
	server.ingest(nil, "n/{b}[1]")
	k.sync()
	k.finds("oak", "n/priv/a.md", "n/{b}[1]/c.md")
}

func TestAssistantCannotBringBackADeletedFolder(t *testing.T) {
	k := oaks(t, "n/a.md", "m/b.md")
	t.Chdir(k.dir)
	k.ingest(nil, "n", "m")
	k.delete("m")
	k.rebuild()
	k.write("m/new.md", "oak")
	for _, name := range []string{"m/b.md", "m", "."} {
		k.assistant().ingest(nil, name)
	}
	k.finds("oak", "m/new.md", "n/a.md")
	k.ingest(nil, "m")
	k.finds("oak", "m/b.md", "m/new.md", "n/a.md")
}

func TestNamedFileReturnsInsideAWatchedFolder(t *testing.T) {
	k := newKB(t, map[string]string{"n/.gitignore": "todo.md", "n/todo.md": "oak"})
	k.follow("n", "n/todo.md")
	k.remove("n/todo.md")
	k.comesToFind("oak")
	k.sync()
	k.write("n/todo.md", "elm")
	k.comesToFind("elm", "n/todo.md")
}

func TestGitIsAskedOncePerRepository(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil || runtime.GOOS == "windows" {
		t.Skip("the stand-in for git is a shell script")
	}
	k := oaks(t, "n/.git/HEAD", "n/a/x.log", "n/b/x.log", "n/c/x.log")
	k.write("n/.gitignore", "*.log")
	k.ingest(nil, "n/a", "n/b", "n/c")
	k.write("bin/git", "#!/bin/sh\necho \"$*\" >> \"$0.calls\"\n")
	must(t, os.Chmod(k.path("bin/git"), 0o700))
	t.Setenv("PATH", k.path("bin"))
	k.sync()
	if calls, _ := os.ReadFile(k.path("bin/git.calls")); strings.Count(string(calls), "\n") != 2 {
		t.Errorf("want one call for the configuration and one for the files, got:\n%s", calls)
	}
}

func TestDesignTokensAreNoSecret(t *testing.T) {
	k := newKB(t, map[string]string{
		"design/tokens.json": `{"oak": {"$value": "#806517"}}`, "app/tokens.json": `{"oak": "abc123"}`,
		"app/secrets-eu.yaml": "oak: abc123", "app/secrets.go": "package oak",
	})
	k.ingest(hashed, ".")
	k.finds("oak", "app/secrets.go", "design/tokens.json")
}
