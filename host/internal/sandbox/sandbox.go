// Package sandbox is what the supervisor and the Wasm worker agree on beyond
// the plugin contract: how the worker is started and handed its module.
package sandbox

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
)

const (
	// Role is the Wasm worker's role as a re-executed program.
	Role = "wasm"
	// ExportOpen takes an encoded [Guest]. It comes once, before any other call.
	ExportOpen = "open"
)

// Guest is a module and the terms on which it runs.
type Guest struct {
	// Memory is the most that the guest and its messages may take, in bytes.
	Memory int64
	// Cache is a folder for compiled code, or empty if there is none.
	Cache string
	Wasm  []byte `json:"-"`
}

// Encode returns the request to [ExportOpen].
func (g Guest) Encode() []byte {
	header, _ := json.Marshal(g) // A number and a string always encode.
	return slices.Concat(header, []byte{'\n'}, g.Wasm)
}

// Decode is the reverse of [Guest.Encode]. The module aliases the request.
func Decode(request []byte) (Guest, error) {
	header, wasm, _ := bytes.Cut(request, []byte{'\n'})
	g := Guest{Wasm: wasm}
	if err := json.Unmarshal(header, &g); err != nil {
		return Guest{}, fmt.Errorf("decode the sandbox's terms: %w", err)
	}
	return g, nil
}
