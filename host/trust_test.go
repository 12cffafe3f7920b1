package host_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

// A database that another user made reads no file and runs no setting that this user has not chosen.
func TestStrangersDatabaseReachesNothing(t *testing.T) {
	outside := testenv.Folder(t, map[string]string{"a.md": "oak"})
	k := newKB(t, map[string]string{".model": "v1", "docs/b.md": "elm"})
	k.run(host.IngestRequest{Paths: []string{outside, k.path("docs")}, Settings: k.fakeModel()})
	openKB(t, k.dir).searchesBy("hybrid")

	t.Setenv("XDG_CONFIG_HOME", t.TempDir()) // This makes it another user.
	testenv.Write(t, filepath.Join(outside, "secret.md"), "password")
	k.remove("docs")
	must(t, os.Symlink(outside, k.path("docs")))
	user := openKB(t, k.dir)
	user.ingest(settings{"description": "vouches for nothing else"})
	wantWarning(t, user.searchesBy("fulltext").Warnings, "did not choose")
	wantWarning(t, user.sync().Warnings, "was not read")
	user.rebuild()
	_, err := user.Confine().Ingest(t.Context(), host.IngestRequest{Paths: []string{outside}})
	wantCode(t, err, "OUTSIDE_ROOTS")
	user.finds("password")
	user.finds("elm", "docs/b.md")

	user.ingest(k.fakeModel())
	user.searchesBy("hybrid")
}

func TestAssistantIsKeptWithinTheRoots(t *testing.T) {
	outside := testenv.Folder(t, map[string]string{"secret.md": "password", "root/c.md": "yew"})
	k := newKB(t, map[string]string{"mine/a.md": "oak", "mine2/b.md": "password", "work/d.md": "elm"})
	must(t, os.Symlink(outside, k.path("mine/out")))
	must(t, os.Symlink(filepath.Join(outside, "secret.md"), k.path("mine/link.md")))
	k.ingest(hashed, "mine")
	t.Chdir(k.path("work"))
	assistant := k.Confine(filepath.Join(outside, "root"))
	ingest := func(e *host.Engine, path string, s settings) error {
		_, err := e.Ingest(t.Context(), host.IngestRequest{Paths: []string{path}, Settings: s})
		return err
	}

	for _, path := range []string{
		outside, k.dir, "..", k.path("mine2"), k.path("mine") + "/../mine2", k.path("mine/out"), k.path("mine/link.md"),
		k.path("mine/out") + "/root/..", filepath.Join(outside, "no-such-file"), "~",
	} {
		wantCode(t, ingest(assistant, path, nil), "OUTSIDE_ROOTS")
	}
	for _, path := range []string{k.path("mine"), "mine/a.md", ".", filepath.Join(outside, "root")} {
		must(t, ingest(assistant, path, nil))
	}
	k.finds("password")
	wantCode(t, ingest(assistant, ".", settings{"embedder.model": outside}), "MODEL_VALIDATION_ERROR")
	// What an assistant ingested under one server's --root is no root for the next server.
	wantCode(t, ingest(k.Confine(), filepath.Join(outside, "root"), nil), "OUTSIDE_ROOTS")

	t.Setenv("HOME", k.path("mine2"))
	t.Chdir(k.path("mine2"))
	wantCode(t, ingest(k.Confine(), ".", nil), "OUTSIDE_ROOTS")
}
