package host_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/host"
)

func TestDeleteNeverTakesANamesake(t *testing.T) {
	k := newKB(t, map[string]string{
		"a.md":       "oak",
		"sub/a.md":   "oak",
		"bad.md":     "\x00\x01\x02",
		"sub/bad.md": "oak",
		"sub/new.md": "oak",
	})
	k.ingest(keywordsOnly, ".")
	k.write("new.md", "not indexed yet")

	t.Chdir(k.path("sub"))
	_, err := k.Delete(t.Context(), "a.md")
	wantCode(t, err, "INVALID_ARGUMENT", k.path("a.md"), k.path("sub/a.md"))
	assistant := k.Confine()
	_, err = assistant.Delete(t.Context(), "a.md")
	must(t, err)
	_, err = assistant.Delete(t.Context(), "a.md")
	wantCode(t, err, "NOT_FOUND")

	t.Chdir(k.dir)
	for name, cause := range map[string]string{"a.md": "was deleted", "bad.md": "binary", "new.md": "no document"} {
		_, err := k.Delete(t.Context(), name)
		wantCode(t, err, "NOT_FOUND")
		if !strings.Contains(err.Error(), cause) {
			t.Errorf("%v does not say %q", err, cause)
		}
	}
	k.finds("oak", "sub/a.md", "sub/bad.md", "sub/new.md")
}

func TestDeletedFolderIsForgotten(t *testing.T) {
	k := newKB(t, map[string]string{"docs/a.md": "oak", "docs/old/b.md": "oak", "private/c.md": "oak"})
	k.ingest(keywordsOnly, "docs", "private")
	k.delete("private", "docs/old")
	k.write("private/d.md", "oak")
	k.syncsQuietly()
	k.finds("oak", "docs/a.md")
	_, err := k.Confine().Ingest(t.Context(), k.request(nil, "private"))
	wantCode(t, err, "OUTSIDE_ROOTS")

	k.ingest(nil, "private")
	k.finds("oak", "docs/a.md", "private/c.md", "private/d.md")
}

func TestMovedPathsLeaveNothingBehind(t *testing.T) {
	k := newKB(t, map[string]string{"docs/a.md": "oak", "notes/b.md": "elm", "c.md": "yew"})
	k.ingest(hashed, "docs", "c.md", ".")
	k.rename("docs", "manual")
	k.remove("c.md")
	k.rename("notes", "diary")
	must(t, os.Symlink("diary", k.path("notes")))
	k.expect(k.ingest(nil, "."), counts{processed: 2, removed: 3})
	k.finds("elm", "diary/b.md")
	k.syncsQuietly()
}

func TestMissingFolderOutlastsARebuild(t *testing.T) {
	k := newKB(t, map[string]string{"disk/a.md": "oak", "b.md": "oak"})
	k.ingest(keywordsOnly, "disk", "b.md")
	k.remove("disk")
	k.remove("b.md")
	k.rebuild()
	k.finds("oak", "disk/a.md")
	wantWarning(t, k.sync().Warnings, "anole delete "+k.path("disk"))
	k.delete(k.path("disk"))
	k.syncsQuietly()
}

func TestUnlistedFolderIsNotCalledIgnored(t *testing.T) {
	if os.Geteuid() <= 0 {
		t.Skip("permissions do not bind this user")
	}
	k := newKB(t, map[string]string{"a.md": "oak", "d/b.md": "oak"})
	k.ingest(keywordsOnly, ".")
	must(t, os.Chmod(k.path("d"), 0))
	defer func() { must(t, os.Chmod(k.path("d"), 0o700)) }()
	if r := k.ingest(nil, "."); r.DocumentErrors != 1 || len(r.Warnings) > 0 || r.Documents != 2 {
		t.Errorf("%+v", r)
	}
}

func TestSourceFilterFromTheWorkingFolder(t *testing.T) {
	k := newKB(t, map[string]string{"a/x.md": "oak", "a/sub/y.md": "oak", "b/z.md": "oak"})
	k.ingest(keywordsOnly, ".")
	t.Chdir(k.path("a"))
	for source, want := range map[string][]string{
		".": {"a/sub/y.md", "a/x.md"}, "./sub": {"a/sub/y.md"}, "sub": {"a/sub/y.md"}, "sub/*.md": {"a/sub/y.md"},
		"../b/*.md": {"b/z.md"}, "b": {"b/z.md"},
	} {
		got := ids(k.search(host.SearchRequest{Query: "oak", Source: source}))
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("%s: %v", source, got)
		}
	}
}
