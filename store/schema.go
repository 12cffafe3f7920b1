package store

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

// formatVersion goes up with any change that an older anole would misread.
const formatVersion = 1

// These are the buckets. Every value is sealed: it ends in a CRC-32C of its key and itself, because
// bbolt has no checksums on its data pages.
var (
	bucketMeta   = []byte("meta")   // keyFormat, keyHead, keyState
	bucketFiles  = []byte("files")  // source → backend.File
	bucketNames  = []byte("names")  // doc id → document key
	bucketParts  = []byte("parts")  // partKey → one part of a document
	bucketInputs = []byte("inputs") // input hash, partKey of a vectors part → nothing
	bucketLabels = []byte("labels") // labelKey, document key → nothing
	bucketDead   = []byte("dead")   // key of a removed document that a segment still holds → nothing

	buckets = [][]byte{bucketMeta, bucketFiles, bucketNames, bucketParts, bucketInputs, bucketLabels, bucketDead}

	// bucketWasm is made by the first install. Its keys are its checksums.
	bucketWasm = []byte("wasm") // SHA-256 in hexadecimal → module

	keyFormat = []byte("format") // formatVersion, as JSON
	keyHead   = []byte("head")   // head
	keyState  = []byte("state")  // state
)

// These are the parts of a document, in the order of their keys. Document keys only
// grow, so parts are always appended and their pages can be filled.
const (
	partChunk   = 'c' // backend.Passage
	partEntry   = 'e' // backend.Entry
	partLinks   = 'l' // []sdk.Link
	partPicture = 'p' // see pictureRecord
	partText    = 't' // textBlock bytes of the text
	partVectors = 'v' // see encodeEmbedding; the key ends in the space's name

	// A picture has two parts, with these numbers: the corpus.Picture, and the image's bytes.
	pictureRecord = 0
	pictureBytes  = 1

	// textBlock is small so that quoting a hit reads little of a long document.
	textBlock = 2000

	// A part's key is the document's key, a letter for the kind of part, and a number of four bytes.
	docKeySize  = 8
	partKeySize = docKeySize + 1 + 4
)

// head identifies one version of the store. It is a small record of its own, so that a reader can see whether its
// cached state still holds without decoding the state.
type head struct {
	// ID is random, and new after a rebuild.
	ID         uint64 `json:"id"`
	Generation uint64 `json:"generation"`
}

// state is the record that describes the whole store. Every write stores it anew.
type state struct {
	backend.State
	head head
	// LastKey and LastID are the greatest key and id that a document has been given.
	LastKey  uint64        `json:"last_key"`
	LastID   uint64        `json:"last_id"`
	Segments []segmentInfo `json:"segments"`
	// Freed counts the bytes of the records that have gone since the last compaction.
	Freed int64 `json:"freed,omitempty"`
	// Purpose says what a draft was started for, and from which database.
	Purpose string `json:"purpose,omitempty"`
	// SavedErasure is the stored form of State.Erasure. It is written even if it is zero,
	// so nil means that the last writer was a release which does not know the field.
	SavedErasure *backend.Erasure `json:"erasure"`
}

// segmentInfo describes the segment that holds the documents with keys from
// First to Last. Segments are listed in the order of their keys.
type segmentInfo struct {
	Name     uint64 `json:"name"`
	First    uint64 `json:"first"`
	Last     uint64 `json:"last"`
	Language string `json:"language"`
	// Format is the version of the segment's file.
	Format int `json:"format"`
	// Interim says that it lacks its graphs, until the ingest that wrote it tidies up.
	Interim bool `json:"interim,omitempty"`
	// Chunks counts those in the file, and Dead those of them that were removed since.
	Chunks int `json:"chunks"`
	Dead   int `json:"dead"`
}

func hasSegment(segments []segmentInfo, name uint64) bool {
	return slices.ContainsFunc(segments, func(s segmentInfo) bool { return s.Name == name })
}

func docKey(key uint64) []byte {
	return binary.BigEndian.AppendUint64(make([]byte, 0, partKeySize), key)
}

// labelKey is a hash, so that every label's key has the same length.
func labelKey(label string) []byte {
	sum := sha256.Sum256([]byte(label))
	return sum[:8:8]
}

// labelledKey is the key that files a document under a label.
func labelledKey(label string, key uint64) []byte { return append(labelKey(label), docKey(key)...) }

func partKey(key uint64, part byte, n int) []byte {
	return binary.BigEndian.AppendUint32(append(docKey(key), part), uint32(n))
}

func vectorsKey(key uint64, n int, space string) []byte {
	return append(partKey(key, partVectors, n), space...)
}

// encodeEmbedding writes the input hash, the number of vectors, and their
// components, all little-endian.
func encodeEmbedding(e corpus.Embedding) []byte {
	b := make([]byte, 0, len(e.Input)+4+4*len(e.Vectors)*len(e.Vectors[0])+crc32.Size)
	b = append(b, e.Input[:]...)
	b = binary.LittleEndian.AppendUint32(b, uint32(len(e.Vectors)))
	return corpus.AppendVectors(b, e.Vectors...)
}

func decodeEmbedding(key, value []byte) (corpus.Embedding, error) {
	e := corpus.Embedding{Space: string(key[partKeySize:])}
	if len(value) < len(e.Input)+4 {
		return e, recordError(key)
	}
	copy(e.Input[:], value)
	count := int(binary.LittleEndian.Uint32(value[len(e.Input):]))
	value = value[len(e.Input)+4:]
	if count == 0 || len(value) == 0 || len(value)%(4*count) != 0 {
		return e, recordError(key)
	}
	e.Vectors = corpus.SplitVectors(value, count)
	return e, nil
}

func checksum(key, value []byte) uint32 {
	table := crc32.MakeTable(crc32.Castagnoli)
	return crc32.Update(crc32.Checksum(key, table), table, value)
}

// seal appends the checksum to a value.
func seal(key, value []byte) []byte {
	return binary.LittleEndian.AppendUint32(value, checksum(key, value))
}

// unseal returns a value without its checksum. It aliases the transaction's memory.
func unseal(key, sealed []byte) ([]byte, error) {
	n := len(sealed) - crc32.Size
	if n < 0 || binary.LittleEndian.Uint32(sealed[n:]) != checksum(key, sealed[:n]) {
		return nil, recordError(key)
	}
	return sealed[:n], nil
}

func unsealJSON(key, sealed []byte, into any) error {
	value, err := unseal(key, sealed)
	if err == nil && json.Unmarshal(value, into) != nil {
		return recordError(key)
	}
	return err
}

func recordError(key []byte) error { return fmt.Errorf("%w (key %.60q)", errRecord, key) }
