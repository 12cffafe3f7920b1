package wasm

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// exportShare is the export by which a guest offers its own memory for a call's messages. That is many times
// faster than Extism's copies, and holds each message once.
const exportShare = "anole_share"

var errBadShare = errors.New("gave a place that is not in its memory: see " + exportShare + " in the plugin contract")

// runShared makes a call through the guest's own memory. The guest first gives the address for the request, and the
// call itself then returns the place of the reply.
func (g *guest) runShared(export string, request []byte) ([]byte, error) {
	length := binary.LittleEndian.AppendUint64(nil, uint64(len(request)))
	address, err := g.invoke(exportShare, length)
	if err != nil {
		return nil, err
	}
	room, err := bytesAt(g.memory.guestMemory(), append(address, length...))
	if err != nil {
		return nil, err
	}
	copy(room, request)
	place, err := g.invoke(export, nil)
	if err != nil {
		return nil, err
	}
	reply, err := bytesAt(g.memory.guestMemory(), place)
	// The memory may be unmapped as soon as the call ends.
	return bytes.Clone(reply), err
}

// bytesAt returns the part of a memory that a place refers to. A place is an address and a length, of 8 bytes each.
func bytesAt(memory, place []byte) ([]byte, error) {
	if len(place) != 16 {
		return nil, errBadShare
	}
	address := binary.LittleEndian.Uint64(place)
	length := binary.LittleEndian.Uint64(place[8:])
	size := uint64(len(memory))
	if address > size || length > size-address {
		return nil, errBadShare
	}
	return memory[address : address+length], nil
}
