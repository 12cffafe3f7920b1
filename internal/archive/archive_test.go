package archive

import (
	"bytes"
	"io"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
)

func sample(t testing.TB) []byte {
	settings := backend.Settings{Models: map[string]sdk.Model{corpus.TextSpace: {Dimensions: 2}}}
	embedding := corpus.Embedding{Space: corpus.TextSpace, Vectors: [][]float32{{0, 1}}}
	doc := &corpus.Document{
		ID: 1, DocID: "a", Text: "oak",
		Chunks:  []corpus.Chunk{{Range: sdk.Range{End: 3}, Embeddings: []corpus.Embedding{embedding}}},
		Picture: &corpus.Picture{Image: sdk.Image{Data: []byte("png")}},
	}
	var out bytes.Buffer
	w := NewWriter(&out, settings, [][]byte{[]byte("module")})
	testenv.Must(t, w.Add(backend.Put{File: backend.File{Source: "a"}, Documents: []*corpus.Document{doc}}))
	testenv.Must(t, w.Close())
	return out.Bytes()
}

// read returns the text of all chunks, which it slices as the engine would.
func read(file []byte) (text string, err error) {
	begin := func(backend.Settings, map[string][]byte) error { return nil }
	err = Read(bytes.NewReader(file), begin, func(p backend.Put) error {
		for _, doc := range p.Documents {
			for _, c := range doc.Chunks {
				text += doc.Text[c.Start:c.End]
			}
		}
		return nil
	})
	return text, err
}

func TestNoCutOrFlipPassesForAnotherExport(t *testing.T) {
	file := sample(t)
	if text, err := read(file); err != nil || text != "oak" {
		t.Fatal(text, err)
	}
	for at := range file {
		if _, err := read(file[:at]); err == nil {
			t.Errorf("the first %d bytes pass", at)
		}
		flipped := bytes.Clone(file)
		flipped[at] ^= 1 << (at % 8)
		if text, err := read(flipped); err == nil && text != "oak" {
			t.Errorf("a flip at %d gives %q", at, text)
		}
	}
}

// FuzzImport changes the records before they are compressed, as hardly any change would get past zstd.
func FuzzImport(f *testing.F) {
	head, packed, _ := bytes.Cut(sample(f), []byte("\n"))
	stream, _ := zstd.NewReader(bytes.NewReader(packed))
	records, err := io.ReadAll(stream)
	testenv.Must(f, err)
	f.Add(records)
	pack, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
	f.Fuzz(func(t *testing.T, records []byte) {
		_, err := read(pack.EncodeAll(records, []byte(string(head)+"\n")))
		if err != nil && !fault.Is(err, fault.InvalidArgument) {
			t.Error(err)
		}
	})
}
