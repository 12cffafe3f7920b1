package host_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/host"
)

var keywords = settings{"embedder.plugin": "none"}

func (k *kb) delete(names ...string) {
	k.Helper()
	_, err := k.Delete(k.Context(), names...)
	must(k, err)
}

func (k *kb) syncsQuietly() {
	k.Helper()
	if r := k.do(k.Sync(k.Context())); len(r.Warnings) > 0 {
		k.Errorf("sync warns %q", r.Warnings)
	}
}

func TestDeleteNeverTakesANamesake(t *testing.T) {
	k := newKB(t, map[string]string{"a.md": "oak", "sub/a.md": "oak", "bad.md": "\x00\x01\x02", "sub/bad.md": "oak", "sub/new.md": "oak"})
	k.ingest(keywords, ".")
	k.write("new.md", "not indexed yet")

	t.Chdir(k.path("sub"))
	_, err := k.Delete(t.Context(), "a.md")
	wantCode(t, err, "INVALID_ARGUMENT", k.path("a.md"), k.path("sub/a.md"))
	model := k.Confine()
	_, err = model.Delete(t.Context(), "a.md")
	must(t, err)
	_, err = model.Delete(t.Context(), "a.md")
	wantCode(t, err, "NOT_FOUND")

	t.Chdir(k.dir)
	for name, cause := range map[string]string{"a.md": "was deleted", "bad.md": "binary", "new.md": "no document"} {
		_, err := k.Delete(t.Context(), name)
		if wantCode(t, err, "NOT_FOUND"); !strings.Contains(err.Error(), cause) {
			t.Errorf("%v does not say %q", err, cause)
		}
	}
	k.finds("oak", "sub/a.md", "sub/bad.md", "sub/new.md")
}

func TestDeletedFolderIsForgotten(t *testing.T) {
	k := newKB(t, map[string]string{"docs/a.md": "oak", "docs/old/b.md": "oak", "private/c.md": "oak"})
	k.ingest(keywords, "docs", "private")
	k.delete("private", "docs/old")
	k.write("private/d.md", "oak")
	k.syncsQuietly()
	k.finds("oak", "docs/a.md")
	_, err := k.Confine().Ingest(t.Context(), host.IngestRequest{Paths: []string{k.path("private")}})
	wantCode(t, err, "OUTSIDE_ROOTS")

	k.ingest(nil, "private")
	k.finds("oak", "docs/a.md", "private/c.md", "private/d.md")
}

func TestMovedPathsLeaveNothingBehind(t *testing.T) {
	k := newKB(t, map[string]string{"docs/a.md": "oak", "notes/b.md": "elm", "c.md": "yew"})
	k.ingest(hashed, "docs", "c.md", ".")
	must(t, os.Rename(k.path("docs"), k.path("manual")))
	must(t, os.Remove(k.path("c.md")))
	must(t, os.Rename(k.path("notes"), k.path("diary")))
	must(t, os.Symlink("diary", k.path("notes")))
	k.expect(k.ingest(nil, "."), counts{2, 0, 3, 0, 0})
	k.finds("elm", "diary/b.md")
	k.syncsQuietly()
}

func TestMissingFolderOutlastsARebuild(t *testing.T) {
	k := newKB(t, map[string]string{"disk/a.md": "oak", "b.md": "oak"})
	k.ingest(keywords, "disk", "b.md")
	must(t, os.RemoveAll(k.path("disk")))
	must(t, os.Remove(k.path("b.md")))
	k.do(k.Rebuild(t.Context()))
	k.finds("oak", "disk/a.md")
	wantWarning(t, k.do(k.Sync(t.Context())).Warnings, "anole delete "+k.path("disk"))
	k.delete(k.path("disk"))
	k.syncsQuietly()
}

func TestUnlistedFolderIsNotCalledIgnored(t *testing.T) {
	if os.Geteuid() <= 0 {
		t.Skip("permissions do not bind this user")
	}
	k := newKB(t, map[string]string{"a.md": "oak", "d/b.md": "oak"})
	k.ingest(keywords, ".")
	must(t, os.Chmod(k.path("d"), 0))
	defer func() { must(t, os.Chmod(k.path("d"), 0o700)) }()
	if r := k.ingest(nil, "."); r.DocumentErrors != 1 || len(r.Warnings) > 0 || r.Documents != 2 {
		t.Errorf("%+v", r)
	}
}

func TestSourceFilterFromTheWorkingFolder(t *testing.T) {
	k := newKB(t, map[string]string{"a/x.md": "oak", "a/sub/y.md": "oak", "b/z.md": "oak"})
	k.ingest(keywords, ".")
	t.Chdir(k.path("a"))
	for source, want := range map[string][]string{
		".": {"a/sub/y.md", "a/x.md"}, "./sub": {"a/sub/y.md"}, "sub": {"a/sub/y.md"}, "sub/*.md": {"a/sub/y.md"},
		"../b/*.md": {"b/z.md"}, "b": {"b/z.md"},
	} {
		got := ids(k.search(host.SearchRequest{Query: "oak", Source: source}))
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s: %v", source, got)
		}
	}
}
