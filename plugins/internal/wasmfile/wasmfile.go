// Package wasmfile handles the Wasm modules that are committed to the repository and embedded in the program.
//
// A module is kept compressed, as NAME.wasm.zst. Beside it, NAME.sum has a hash of the sources that it was built from
// and a hash of that file, so that a test can tell when the module is stale.
package wasmfile

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// Save writes a module and its sum file. The name is their path without the extension, and sources is the hash of
// what the module was built from.
func Save(name string, module, sources []byte) error {
	level := zstd.WithEncoderLevel(zstd.SpeedBestCompression)
	encoder, err := zstd.NewWriter(nil, level, zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	packed := encoder.EncodeAll(module, nil)
	if err := os.WriteFile(name+".wasm.zst", packed, 0o644); err != nil {
		return err
	}
	return os.WriteFile(name+".sum", []byte(sum(sources, packed)), 0o644)
}

// IsCurrent reports whether a module was saved with this hash of its sources, and has not been changed since.
func IsCurrent(name string, sources []byte) bool {
	// A file that cannot be read counts as empty, and then the sums differ.
	packed, _ := os.ReadFile(name + ".wasm.zst")
	recorded, _ := os.ReadFile(name + ".sum")
	// Git may have changed the line ends on checkout.
	return slices.Equal(strings.Fields(string(recorded)), strings.Fields(sum(sources, packed)))
}

func sum(sources, packed []byte) string {
	return fmt.Sprintf("sources %x\nmodule %x\n", sources, sha256.Sum256(packed))
}

// Unpack returns the module in the contents of a NAME.wasm.zst.
func Unpack(packed []byte) ([]byte, error) {
	module, err := zstd.DecodeTo(nil, packed)
	if err != nil {
		return nil, fmt.Errorf("unpack the embedded module: %w (run go generate ./plugins/... and rebuild)", err)
	}
	return module, nil
}
