package archive

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
)

const (
	maxName = 16 << 10
	// maxJSON is less than maxRecord, because JSON grows when it is decoded.
	maxJSON = 256 << 20
)

// Read gives begin the settings and the modules, by their SHA-256, and then add each
// file. Only its end shows that the file was whole, so nothing may be published before.
// A file can come from anyone: all that the engine relies on is checked.
func Read(in io.Reader, begin func(backend.Settings, map[string][]byte) error, add func(backend.Put) error) error {
	head := bufio.NewReader(in)
	line, _ := head.ReadSlice('\n')
	number, ours := strings.CutPrefix(strings.TrimSuffix(string(line), "\n"), magic)
	switch n, err := strconv.Atoi(number); {
	case !ours || err != nil || n < 1:
		return fault.Invalid("Give a file that anole export wrote.", "it is not an export of anole")
	case n > version:
		return fault.Fix(fault.New(fault.DatabaseVersion, "the export has format %d, and this anole reads format %d", n, version), "Upgrade anole. Nothing was changed.")
	}
	stream, _ := zstd.NewReader(head, zstd.WithDecoderMaxWindow(window), zstd.WithDecoderConcurrency(1)) // the options are valid
	defer stream.Close()
	r := &reader{in: bufio.NewReader(stream), sum: sha256.New(), seen: map[[16]byte]bool{}}
	r.json(kindSettings, &r.settings)
	modules := map[string][]byte{}
	for r.next(kindWasm) {
		module := r.record(kindWasm, maxRecord)
		modules[fmt.Sprintf("%x", sha256.Sum256(module))] = module
	}
	if r.err == nil {
		if err := begin(r.settings, modules); err != nil {
			return err
		}
	}
	for r.next(kindFile) {
		if p := r.file(); r.err == nil {
			if err := add(p); err != nil {
				return err
			}
		}
	}
	sum := r.sum.Sum(nil)
	r.require(bytes.Equal(sum, r.record(kindEnd, sha256.Size)), "its checksum is wrong")
	_, err := r.in.ReadByte()
	if r.require(errors.Is(err, io.EOF), "it does not end where it should"); r.err != nil {
		return fault.Invalid("Copy the file again, or export it again. Nothing was changed.", "the export is damaged or cut short: %w", r.err)
	}
	return nil
}

// reader does nothing after its first error.
type reader struct {
	in       *bufio.Reader
	sum      hash.Hash
	settings backend.Settings
	// seen has a hash of each source and doc id.
	seen map[[16]byte]bool
	err  error
}

func (r *reader) require(ok bool, otherwise string) bool {
	if !ok && r.err == nil {
		r.err = errors.New(otherwise)
	}
	return r.err == nil
}

func (r *reader) next(kind byte) bool {
	if r.err != nil {
		return false
	}
	var first []byte
	first, r.err = r.in.Peek(1)
	return r.err == nil && first[0] == kind
}

func (r *reader) record(kind byte, most uint64) []byte {
	if !r.require(r.next(kind), "a record is out of place") {
		return nil
	}
	_, _ = r.in.Discard(1) // it has been seen
	size, err := binary.ReadUvarint(r.in)
	if !r.require(err == nil && size <= most, "a record has a bad length") {
		return nil
	}
	// The buffer grows with what really comes, not with what is claimed.
	data := bytes.NewBuffer(make([]byte, 0, min(size, 1<<20)+bytes.MinRead))
	_, r.err = io.CopyN(data, r.in, int64(size))
	r.sum.Write(binary.AppendUvarint([]byte{kind}, size))
	r.sum.Write(data.Bytes())
	return data.Bytes()
}

func (r *reader) json(kind byte, into any) {
	data := r.record(kind, maxJSON)
	if r.require(bytes.Count(data, []byte{'{'}) <= 8*corpus.MaxChunks, "a record has too many parts") {
		r.err = json.Unmarshal(data, into)
	}
}

// name checks that a source or a doc id can be a key, and is the only one.
func (r *reader) name(kind string, name backend.Name) string {
	sum := sha256.Sum256([]byte(kind + string(name)))
	r.require(name != "" && len(name) <= maxName && !r.seen[[16]byte(sum[:])], "a "+kind+" is empty, too long or repeated")
	r.seen[[16]byte(sum[:])] = true
	return string(name)
}

func (r *reader) file() backend.Put {
	var f file
	r.json(kindFile, &f)
	p := backend.Put{File: f.Record}
	// An export leaves out the keys, from which the status of a record that has none is worked out.
	if p.File.Status == backend.StatusUnread && f.Documents > 0 {
		p.File.Status = backend.StatusIndexed
	}
	p.File.Source = r.name("source", f.Source)
	for i := 0; i < f.Documents && r.err == nil; i++ {
		p.Documents = append(p.Documents, r.document(p.File.Source))
	}
	return p
}

func (r *reader) document(source string) *corpus.Document {
	var d document
	r.json(kindDocument, &d)
	doc := &corpus.Document{
		ID: d.ID, DocID: r.name("doc id", d.DocID), Source: source, Title: d.Title, ContentType: d.ContentType,
		Modified: d.Modified, Metadata: d.Metadata, Links: d.Links, Picture: d.Picture, Text: string(r.record(kindBytes, maxRecord)),
	}
	if doc.Picture != nil {
		doc.Picture.Data = r.record(kindBytes, maxRecord)
	}
	vectors := r.record(kindBytes, maxRecord)
	r.require(len(d.Chunks) > 0 && len(d.Chunks) <= corpus.MaxChunks && d.ID < 1<<53, "a document has a bad id or number of chunks")
	previous, covered := 0, 0
	for _, stored := range d.Chunks {
		c := stored.Chunk()
		covered += c.End - c.Start
		r.require(previous <= c.Start && c.Start <= c.End && c.End <= len(doc.Text) && covered <= 32*len(doc.Text)+1<<20, "a chunk lies outside its text")
		header := c.TableHeader
		r.require(0 <= header.Start && header.Start <= header.End && header.End <= c.Start &&
			header.End-header.Start <= corpus.MaxTableHeader, "a table's header lies outside its text")
		previous = c.Start
		for _, e := range stored.Embeddings {
			dims := dimensions(&r.settings, e.Space)
			if !r.require(dims > 0 && e.Count > 0 && e.Count <= len(vectors)/4/dims && len(e.Input) == len(corpus.InputHash{}) && len(e.Space) < 100 &&
				!slices.ContainsFunc(c.Embeddings, func(other corpus.Embedding) bool { return other.Space == e.Space }), "a chunk's vectors are missing") {
				return nil
			}
			size := 4 * dims * e.Count
			c.Embeddings = append(c.Embeddings, corpus.Embedding{Space: e.Space, Input: corpus.InputHash(e.Input), Vectors: corpus.SplitVectors(vectors[:size], e.Count)})
			r.require(!slices.ContainsFunc(c.Embeddings[len(c.Embeddings)-1].Vectors, notUnit), "a vector is not of unit length")
			vectors = vectors[size:]
		}
		doc.Chunks = append(doc.Chunks, c)
	}
	r.require(len(vectors) == 0, "a document has vectors of no chunk")
	return doc
}

func notUnit(v []float32) bool {
	var squares float64
	for _, x := range v {
		squares += float64(x) * float64(x)
	}
	return math.IsNaN(squares) || math.Abs(squares-1) > 0.01
}
