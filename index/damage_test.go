package index

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/testenv"
)

// sampleSegment returns the bytes of a small segment that uses every section,
// and has a list of more than one block.
func sampleSegment(t testing.TB) []byte {
	r := rand.New(rand.NewPCG(1, 2))
	docs := documentsOf("rotate the signing keys", "las claves de los servidores", "signing keys expire")
	for _, doc := range docs {
		doc.Source = fmt.Sprintf("docs/%d.md", doc.Key)
		doc.Metadata = map[string]any{"team": "ops"}
		embed(&doc.Chunks[0], randomVector(r, 4), randomVector(r, 4))
	}
	docs = append(docs, document(4, slices.Repeat([]string{"keys"}, 130)...))
	data, err := os.ReadFile(write(t, Options{}, docs...))
	must(t, err)
	return data
}

// probe runs every kind of search on a file, and returns what Open or Verify
// says of it. A search may succeed or report damage, and nothing else.
func probe(t *testing.T, path string, data []byte) error {
	_ = os.Remove(path) // Some file systems flush a file that is overwritten, which is slow.
	must(t, os.WriteFile(path, data, 0o600))
	segment, err := Open(path)
	if err != nil {
		return err
	}
	defer func() { must(t, segment.Close()) }()
	s := NewSearcher([]*Segment{segment}, []uint64{3})
	byTeam := []corpus.Condition{{Key: "team", Op: "=", Value: "ops"}}
	for _, q := range []corpus.Query{
		{Text: "rotaet servidorrez keys", Fuzzy: true, Vectors: inText(unit(1, 2, 3, 4))},
		{Text: `"signing keys"`},
		{Text: "keys", Filter: corpus.Filter{Source: "docs", Conditions: byTeam}},
	} {
		q.Limit = 5
		hits, err := s.Search(t.Context(), q)
		if err != nil && !errors.Is(err, ErrDamaged) {
			t.Errorf("%q: %v is not ErrDamaged", q.Text, err)
		}
		if slices.ContainsFunc(hits, func(h corpus.Hit) bool { return !(h.Score >= 0 && h.Score <= 1) }) {
			t.Errorf("%q: a score is out of range in %v", q.Text, hits)
		}
	}
	return segment.Verify()
}

func TestEveryChangedByteIsDamage(t *testing.T) {
	data := sampleSegment(t)
	path := filepath.Join(t.TempDir(), "segment")
	must(t, probe(t, path, data))
	for i := 0; i < len(data); i += testenv.Size(5, 1) {
		for _, flip := range []byte{1 << (i % 8), 0xff} {
			data[i] ^= flip
			if err := probe(t, path, data); !errors.Is(err, ErrDamaged) {
				t.Fatalf("byte %d ^ %#x gives %v", i, flip, err)
			}
			data[i] ^= flip
		}
	}
	for size := 0; size < len(data); size += 7 {
		if err := probe(t, path, data[:size]); !errors.Is(err, ErrDamaged) {
			t.Fatalf("the first %d bytes give %v", size, err)
		}
	}
}

func TestOpenTellsOtherVersionsFromMissingFiles(t *testing.T) {
	data := sampleSegment(t)
	path := filepath.Join(t.TempDir(), "segment")
	if _, err := Open(path); !errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrDamaged) {
		t.Errorf("a missing file gives %v", err)
	}
	data[8] = 99
	if err := probe(t, path, data); !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "version 99") {
		t.Errorf("another version gives %v", err)
	}
}

func TestTruncationUnderTheMapIsDamage(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let a mapped file shrink")
	}
	r := rand.New(rand.NewPCG(1, 2))
	doc := document(1, slices.Repeat([]string{"keys"}, 2000)...)
	for i := range doc.Chunks {
		embed(&doc.Chunks[i], randomVector(r, 64))
	}
	segment := build(t, Options{}, doc)
	s := NewSearcher([]*Segment{segment}, nil)
	for size := segment.Size() * 9 / 10; size > 0; size -= segment.Size() / 10 {
		must(t, os.Truncate(segment.path, size))
		for _, q := range []corpus.Query{{Text: "keys", Limit: 1}, {Vectors: inText(randomVector(r, 64)), Limit: 1}} {
			if _, err := s.Search(t.Context(), q); !errors.Is(err, ErrDamaged) {
				t.Errorf("at %d bytes a search gives %v", size, err)
			}
		}
		if err := segment.Verify(); !errors.Is(err, ErrDamaged) {
			t.Errorf("at %d bytes Verify gives %v", size, err)
		}
	}
}

func TestPanicOverAWholeSegmentIsNotDamage(t *testing.T) {
	s := NewSearcher([]*Segment{build(t, Options{}, document(1, "keys"))}, nil)
	var none []error
	for _, bug := range []func() error{func() error { return none[0] }, func() error { panic("a bug") }} {
		if err := s.guard(bug); err == nil || errors.Is(err, ErrDamaged) {
			t.Errorf("got %v", err)
		}
	}
}

// FuzzSegment patches a valid file, because a random one never gets past Open.
func FuzzSegment(f *testing.F) {
	sample := sampleSegment(f)
	path := filepath.Join(f.TempDir(), "segment")
	for at := 0; at < len(sample); at += 97 {
		f.Add(uint16(at), []byte("\xff\xff\xff\x7f\xff\xff\xff\xff"), uint16(at/2), []byte{0, 0})
	}
	f.Fuzz(func(t *testing.T, at1 uint16, patch1 []byte, at2 uint16, patch2 []byte) {
		data := slices.Clone(sample)
		copy(data[int(at1)%len(data):], patch1)
		copy(data[int(at2)%len(data):], patch2)
		if err := probe(t, path, data); !slices.Equal(data, sample) && !errors.Is(err, ErrDamaged) {
			t.Errorf("a changed file gives %v", err)
		}
	})
}
