package store

import (
	"bytes"

	"github.com/anole/anole/internal/backend"
)

// Wasm leaves the checksum to the caller, who has the module's SHA-256 and can
// tell the user which plugin to install again.
func (t *txn) Wasm(sum string) ([]byte, error) {
	b := t.tx.Bucket(bucketWasm)
	if b == nil {
		return nil, nil
	}
	return bytes.Clone(b.Get([]byte(sum))), nil
}

// putWasm stores a change's modules, and drops those that its settings no longer name.
func (t *txn) putWasm(change backend.Change) error {
	if len(change.Wasm) == 0 && (change.Settings == nil || t.tx.Bucket(bucketWasm) == nil) {
		return nil
	}
	b, err := t.tx.CreateBucketIfNotExists(bucketWasm)
	if err != nil {
		return err
	}
	for sum, module := range change.Wasm {
		if err := b.Put([]byte(sum), module); err != nil {
			return err
		}
	}
	if change.Settings == nil {
		return nil
	}

	var unused [][]byte
	err = b.ForEach(func(sum, module []byte) error {
		if change.DropsWasm(string(sum)) {
			unused = append(unused, bytes.Clone(sum))
			t.state.Freed += int64(len(module))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return deleteKeys(b, unused)
}
