// Package wire is the plugin contract as bytes: it encodes and decodes the
// messages of docs/plugin-contract.md for the host and for Go plugins alike.
// Plugin authors do not need it: sdk/wasm and sdk/process call [Serve] for them.
//
// A message is one line of JSON, the header, followed by a payload of raw bytes. Texts, files and vectors travel in
// the payload, and the header points to them with spans. Begin with [Batch], which is the host's side of a call.
//
// The package is linked into Wasm guests, so it imports only sdk and the standard library.
package wire

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/anole/anole/sdk"
)

// span is a start and an end offset into a message's payload.
type span [2]int

// writer collects the payload of a message. It keeps the pieces apart until
// the end, so that a large file is copied once.
type writer struct {
	pieces []piece
	size   int
}

// A piece is either a text or bytes, since converting one to the other would copy it.
type piece struct {
	text string
	data []byte
}

func (w *writer) add(p piece) span {
	start := w.size
	w.pieces = append(w.pieces, p)
	w.size += len(p.text) + len(p.data)
	return span{start, w.size}
}

func (w *writer) text(s string) span  { return w.add(piece{text: s}) }
func (w *writer) bytes(b []byte) span { return w.add(piece{data: b}) }

func (w *writer) vector(v []float32) span {
	b := make([]byte, 0, 4*len(v))
	for _, x := range v {
		b = binary.LittleEndian.AppendUint32(b, math.Float32bits(x))
	}
	return w.bytes(b)
}

// message returns the header as one line of JSON, followed by the payload.
func (w *writer) message(header any) ([]byte, error) {
	if scores, isRerank := header.(reply[score]); isRerank {
		if line, ok := printRerankReply(scores); ok {
			return line, nil
		}
	}
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(header); err != nil {
		return nil, fmt.Errorf("encode message: %w", err)
	}
	buf.Grow(w.size)
	for _, p := range w.pieces {
		buf.WriteString(p.text)
		buf.Write(p.data)
	}
	return buf.Bytes(), nil
}

// reader hands out parts of a payload and remembers the first bad span.
type reader struct {
	payload  []byte
	consumed int
	err      error
}

// open decodes a message's header and returns a reader over its payload.
func open(message []byte, header any) (*reader, error) {
	line, payload, found := bytes.Cut(message, []byte{'\n'})
	if !found {
		return nil, errors.New("the message has no newline after its JSON header")
	}
	if req, isRerank := header.(*request[candidate]); isRerank {
		if scanned, ok := scanRerankRequest(line); ok {
			*req = scanned
			return &reader{payload: payload}, nil
		}
	}
	if err := json.Unmarshal(line, header); err != nil {
		return nil, fmt.Errorf("the message's header is not the JSON that the contract asks for: %w", err)
	}
	return &reader{payload: payload}, nil
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

// bytes returns the part of the payload that a span names, without copying it.
func (r *reader) bytes(s span) []byte {
	if s[0] < 0 || s[0] > s[1] || s[1] > len(r.payload) {
		r.fail("the span [%d,%d] is outside the payload of %d bytes", s[0], s[1], len(r.payload))
		return nil
	}
	// Spans that name the same bytes again and again would let a small message
	// fill the reader's memory.
	r.consumed += s[1] - s[0]
	if r.consumed > len(r.payload) {
		r.fail("spans overlap: together they are longer than the payload of %d bytes", len(r.payload))
		return nil
	}
	return r.payload[s[0]:s[1]:s[1]]
}

func (r *reader) text(s span) string { return string(r.bytes(s)) }

func (r *reader) vector(s span) []float32 {
	b := r.bytes(s)
	if len(b)%4 != 0 {
		r.fail("a vector of %d bytes is not a whole number of 32-bit floats", len(b))
		return nil
	}
	v := make([]float32, len(b)/4)
	for i := range v {
		v[i] = math.Float32frombits(binary.LittleEndian.Uint32(b[4*i:]))
	}
	return v
}

// toWire gives any error the shape that it has in a message.
func toWire(err error) *sdk.Error {
	if err == nil {
		return nil
	}
	out := sdk.Error{Code: sdk.Failed}
	// errors.AsType cannot be used here, because plugins are built from this file with Go 1.24 too.
	var coded *sdk.Error
	if errors.As(err, &coded) {
		out = *coded
	}
	out.Message = err.Error()
	return &out
}

// fromWire returns a message's error as a Go error. Without it, a nil pointer would become an error that is not nil.
func fromWire(e *sdk.Error) error {
	if e == nil {
		return nil
	}
	return e
}
