package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/testenv"
)

// secret is a word that only removed documents have.
const secret = "zq7xkcd9"

// secretFile has the secret in its text, title and metadata. A segment stores
// metadata as it is, so a search of its bytes finds the word.
func secretFile(source string) backend.Put {
	p := file(source, "oak "+secret)
	p.Documents[0].Title = secret
	p.Documents[0].Metadata = map[string]any{"code": secret}
	return p
}

// filesWith returns the names of the database's files that contain the bytes.
func (f *fixture) filesWith(text string) (names []string) {
	f.Helper()
	must(f, filepath.WalkDir(f.dir, func(path string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() || strings.Contains(e.Name(), ".lock") {
			return err
		}
		data, err := os.ReadFile(path)
		if bytes.Contains(data, []byte(text)) {
			names = append(names, e.Name())
		}
		return err
	}))
	return names
}

func (f *fixture) remove(source string, erasure backend.Erasure) {
	f.Helper()
	must(f, f.lease.Commit(f.Context(), backend.Change{Removes: []string{source}, Erasure: erasure}))
}

// expectErasure reads through a new handle, so that only what is stored counts.
func (f *fixture) expectErasure(want backend.Erasure) {
	f.Helper()
	s, err := open(f.dir, storeFile).current(f.Context())
	must(f, err)
	if s.Erasure != want {
		f.Errorf("the erasure is %d, want %d", s.Erasure, want)
	}
}

// purgeSecret fails unless the secret is on the disk before a purge, and gone after it.
func (f *fixture) purgeSecret() {
	f.Helper()
	if f.filesWith(secret) == nil {
		f.Fatal("there is nothing to purge")
	}
	must(f, f.lease.Purge(f.Context()))
	if left := f.filesWith(secret); left != nil {
		f.Errorf("the removed text is still in %v", left)
	}
	f.expectErasure(backend.EraseLater)
	f.check()
}

func TestPurgeErasesRemovedText(t *testing.T) {
	for name, leaveText := range map[string]func(*fixture){
		"a deleted document": func(f *fixture) {
			f.put(secretFile("a"), file("b", "elm"))
			f.remove("a", backend.EraseNow)
		},
		"an old version": func(f *fixture) {
			f.put(secretFile("a"))
			f.put(file("a", "elm"))
		},
		"a document without chunks": func(f *fixture) {
			p := secretFile("a")
			p.Documents[0].Chunks = nil
			f.put(p, file("b", "elm"))
			f.remove("a", backend.EraseLater)
		},
		"a file without documents": func(f *fixture) {
			f.put(backend.Put{File: backend.File{Source: "a", Metadata: map[string]any{"code": secret}}})
			f.remove("a", backend.EraseLater)
		},
		"a segment after a compaction": func(f *fixture) {
			f.put(secretFile("a"), file("b", "elm"))
			f.remove("a", backend.EraseLater)
			must(f, f.replaceWithCopy(f.Context(), f.state(), backend.EraseLater))
		},
		"a stopped rebuild": func(f *fixture) {
			draft, err := f.lease.Draft(f.Context(), "purpose")
			must(f, err)
			must(f, draft.Commit(f.Context(), backend.Change{Puts: []backend.Put{secretFile("a")}}))
		},
		"a stopped commit": func(f *fixture) {
			large := file("a", secret+strings.Repeat("x", txnBytes+textBlock))
			large.Documents[0].Key = f.state().LastKey + 1
			_ = f.writeBulk(f.Context(), f.state(), large.Documents, func(*txn) error { return context.Canceled })
		},
		"scratch files": func(f *fixture) {
			testenv.Write(f, f.file+newSuffix, secret)
			testenv.Write(f, filepath.Join(f.dir, draftFile+newSuffix), secret)
			testenv.Write(f, filepath.Join(f.dir, "index-0123456789abcdef", "1.seg"), secret)
			testenv.Write(f, filepath.Join(f.indexDir(f.state()), "1.seg.postings.tmp"), secret)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.put(file("alive", "oak"))
			leaveText(f)
			f.purgeSecret()
			if got := find(t, f, "oak"); !slices.Equal(got, []string{"alive"}) {
				t.Errorf("found %v", got)
			}
		})
	}
}

func TestPurgeErasesVectors(t *testing.T) {
	f := newFixture(t)
	vectors := [][]float32{{0.28, 0.96, 0, 0, 0, 0, 0, 0}}
	p := secretFile("a")
	p.Documents[0].Chunks[0].Embeddings[0].Vectors = vectors
	f.put(p, file("b", "elm"))
	f.remove("a", backend.EraseNow)
	stored := string(corpus.AppendVectors(nil, vectors...))
	before := f.filesWith(stored)
	f.purgeSecret()
	if after := f.filesWith(stored); before == nil || after != nil {
		t.Errorf("the vector was in %v, and is in %v", before, after)
	}
}

func TestPurgeRewritesNoMoreThanItMust(t *testing.T) {
	f := newFixture(t)
	f.put(file("a", "oak"), file("empty"))
	f.put(secretFile("b"), file("c", "oak"))
	f.remove("empty", backend.EraseNow)
	f.remove("b", backend.EraseNow)
	damaged := f.file + ".damaged-20250101-000000.000"
	testenv.Write(t, damaged, "set aside by a repair")
	before := f.state()
	f.purgeSecret()
	after := f.state()
	if after.Segments[0] != before.Segments[0] || after.Segments[1].Name == before.Segments[1].Name {
		t.Errorf("the segments went from %+v to %+v", before.Segments, after.Segments)
	}
	_, err := os.Stat(damaged)
	must(t, err)

	must(t, f.lease.Purge(t.Context()))
	if f.state().Version != after.Version {
		t.Error("a purge with nothing to do wrote the store")
	}
}

func TestMostUrgentErasureLastsUntilAPurge(t *testing.T) {
	f := newFixture(t)
	f.put(file("a", strings.Repeat("oak ", 50_000)), file("b", "oak"), file("c", "oak"))
	f.expectErasure(backend.EraseLater)
	f.remove("a", backend.EraseAtSync)
	f.expectErasure(backend.EraseAtSync)
	f.remove("b", backend.EraseNow)
	f.remove("c", backend.EraseAtSync)
	must(t, f.lease.Tidy(t.Context()))
	if f.state().Freed != 0 {
		t.Fatal("the store was not compacted")
	}
	f.expectErasure(backend.EraseNow)

	draft, err := f.lease.Draft(t.Context(), "")
	must(t, err)
	must(t, draft.Commit(t.Context(), backend.Change{Puts: []backend.Put{file("d", "oak")}}))
	must(t, draft.Publish(t.Context()))
	f.expectErasure(backend.EraseLater)
}

// saveAsOlderRelease writes the state without the field that such a release does not know.
func (f *fixture) saveAsOlderRelease() {
	must(f, f.transact(forWriting, func(tx *bolt.Tx) error {
		meta := tx.Bucket(bucketMeta)
		var fields map[string]json.RawMessage
		must(f, getJSON(meta, keyState, &fields))
		delete(fields, "erasure")
		return putJSON(meta, keyState, fields)
	}))
}

func TestStoreOfAnOlderReleaseIsDueForAPurge(t *testing.T) {
	f := newFixture(t)
	f.put(secretFile("a"), file("b", "oak"))
	f.saveAsOlderRelease()
	f.expectErasure(backend.EraseLater)

	f.remove("a", backend.EraseLater)
	must(t, f.replaceWithCopy(t.Context(), f.state(), backend.EraseLater))
	f.saveAsOlderRelease()
	f.expectErasure(backend.EraseAtSync)
	f.put(file("c", "oak"))
	f.expectErasure(backend.EraseAtSync)
	f.purgeSecret()
}

func TestPurgeWaitsForAMerge(t *testing.T) {
	f := newFixture(t)
	f.put(secretFile("a"))
	f.remove("a", backend.EraseNow)
	release, err := f.merge.Exclusive(t.Context(), nil)
	must(t, err)
	brief, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := f.lease.Purge(brief); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	f.expectErasure(backend.EraseNow)
	release()
	f.purgeSecret()
}

func TestTidyEndsWithOnlyDocumentsWithoutChunks(t *testing.T) {
	f := newFixture(t)
	f.put(file("empty"))
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
	defer cancel()
	must(t, f.lease.Tidy(ctx))
	f.put(file("a", "oak"))
	f.remove("empty", backend.EraseLater)
	must(t, f.read(ctx, func(tx *txn) error {
		dead, err := tx.deadKeys()
		if len(dead) > 0 {
			t.Errorf("no merge would ever forget the dead keys %v", dead)
		}
		return err
	}))
}
