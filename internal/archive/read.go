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

// These bound what a forged export can make the reader allocate or the engine do.
const (
	maxName      = 16 << 10
	maxSpaceName = 99
	// maxJSON is less than maxRecord, because JSON grows when it is decoded. maxObjects bounds that growth too.
	maxJSON    = 256 << 20
	maxObjects = 8 * corpus.MaxChunks
	// maxID is the greatest id that a JSON number holds exactly.
	maxID = 1<<53 - 1
	// A document's chunks may overlap until they cover its text maxOverlap times, and overlapSlack bytes more.
	maxOverlap   = 32
	overlapSlack = 1 << 20
)

// Read calls begin with the settings and the modules, by their SHA-256, and then calls add with each file. Only the
// checksum at the end shows that the export is whole, so the caller must publish nothing until Read has returned.
// An export can come from anyone, so all that the engine relies on is checked.
func Read(in io.Reader, begin func(backend.Settings, map[string][]byte) error, add func(backend.Put) error) error {
	buffered := bufio.NewReader(in)
	if err := readHeader(buffered); err != nil {
		return err
	}
	// NewReader fails only for bad options.
	stream, _ := zstd.NewReader(buffered, zstd.WithDecoderMaxWindow(window), zstd.WithDecoderConcurrency(1))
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
		put := r.file()
		if r.err != nil {
			break
		}
		if err := add(put); err != nil {
			return err
		}
	}

	sum := r.sum.Sum(nil)
	r.require(bytes.Equal(sum, r.record(kindEnd, sha256.Size)), "its checksum is wrong")
	_, err := r.in.ReadByte()
	r.require(errors.Is(err, io.EOF), "it does not end where it should")
	if r.err != nil {
		return fault.Invalid("Copy the file again, or export it again. Nothing was changed.",
			"the export is damaged or cut short: %w", r.err)
	}
	return nil
}

// readHeader checks the first line, which is not compressed.
func readHeader(in *bufio.Reader) error {
	line, _ := in.ReadSlice('\n')
	number, hasMagic := strings.CutPrefix(strings.TrimSuffix(string(line), "\n"), magic)
	found, err := strconv.Atoi(number)
	if !hasMagic || err != nil || found < 1 {
		return fault.Invalid("Give a file that anole export wrote.", "it is not an export of anole")
	}
	if found > version {
		newer := fault.New(fault.DatabaseVersion, "the export has format %d, and this anole reads format %d",
			found, version)
		return fault.Fix(newer, "Upgrade anole. Nothing was changed.")
	}
	return nil
}

// A reader reads the records of an export. It does nothing after its first error, so callers check err only once.
type reader struct {
	in       *bufio.Reader
	sum      hash.Hash
	settings backend.Settings
	// seen has a hash of each source and doc id.
	seen map[[16]byte]bool
	err  error
}

// require records an error unless ok is true, and reports whether the reader is still without one.
func (r *reader) require(ok bool, otherwise string) bool {
	if !ok && r.err == nil {
		r.err = errors.New(otherwise)
	}
	return r.err == nil
}

// next reports whether the next record is of a kind.
func (r *reader) next(kind byte) bool {
	if r.err != nil {
		return false
	}
	var first []byte
	first, r.err = r.in.Peek(1)
	return r.err == nil && first[0] == kind
}

// record reads the next record, which must be of a kind and have at most so many bytes.
func (r *reader) record(kind byte, most uint64) []byte {
	if !r.require(r.next(kind), "a record is out of place") {
		return nil
	}
	_, _ = r.in.Discard(1) // This cannot fail, since next has peeked at the byte.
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
	if r.require(bytes.Count(data, []byte{'{'}) <= maxObjects, "a record has too many parts") {
		r.err = json.Unmarshal(data, into)
	}
}

// name checks that a source or a doc id can be a key, and is the only one.
func (r *reader) name(kind string, name backend.Name) string {
	sum := sha256.Sum256([]byte(kind + string(name)))
	hash := [16]byte(sum[:])
	r.require(name != "" && len(name) <= maxName && !r.seen[hash], "a "+kind+" is empty, too long or repeated")
	r.seen[hash] = true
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
		Modified: d.Modified, Metadata: d.Metadata, Links: d.Links, Picture: d.Picture,
	}
	doc.Text = string(r.record(kindBytes, maxRecord))
	if doc.Picture != nil {
		doc.Picture.Data = r.record(kindBytes, maxRecord)
	}
	vectors := r.record(kindBytes, maxRecord)
	hasChunks := len(d.Chunks) > 0 && len(d.Chunks) <= corpus.MaxChunks
	r.require(hasChunks && d.ID <= maxID, "a document has a bad id or number of chunks")

	var previousStart, covered int
	for _, stored := range d.Chunks {
		c := stored.Chunk()
		covered += c.End - c.Start
		isInside := previousStart <= c.Start && c.Start <= c.End && c.End <= len(doc.Text)
		r.require(isInside && covered <= maxOverlap*len(doc.Text)+overlapSlack, "a chunk lies outside its text")
		previousStart = c.Start

		header := c.TableHeader
		isBefore := 0 <= header.Start && header.Start <= header.End && header.End <= c.Start
		isShort := header.End-header.Start <= corpus.MaxTableHeader
		r.require(isBefore && isShort, "a table's header lies outside its text")

		for _, e := range stored.Embeddings {
			vectors = r.addEmbedding(&c, e, vectors)
			if r.err != nil {
				return nil
			}
		}
		doc.Chunks = append(doc.Chunks, c)
	}
	r.require(len(vectors) == 0, "a document has vectors of no chunk")
	return doc
}

// addEmbedding gives a chunk the vectors at the start of data, and returns the rest.
func (r *reader) addEmbedding(c *corpus.Chunk, e embedding, data []byte) (rest []byte) {
	dims := dimensions(&r.settings, e.Space)
	hasVectors := dims > 0 && e.Count > 0 && e.Count <= len(data)/4/dims
	isWellFormed := len(e.Input) == len(corpus.InputHash{}) && len(e.Space) <= maxSpaceName
	isRepeated := slices.ContainsFunc(c.Embeddings, func(other corpus.Embedding) bool { return other.Space == e.Space })
	if !r.require(hasVectors && isWellFormed && !isRepeated, "a chunk's vectors are missing") {
		return nil
	}

	size := 4 * dims * e.Count
	vectors := corpus.SplitVectors(data[:size], e.Count)
	r.require(!slices.ContainsFunc(vectors, notUnit), "a vector is not of unit length")
	decoded := corpus.Embedding{Space: e.Space, Input: corpus.InputHash(e.Input), Vectors: vectors}
	c.Embeddings = append(c.Embeddings, decoded)
	return data[size:]
}

func notUnit(v []float32) bool {
	var squares float64
	for _, x := range v {
		squares += float64(x) * float64(x)
	}
	return math.IsNaN(squares) || math.Abs(squares-1) > 0.01
}
