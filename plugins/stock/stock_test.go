package stock

import (
	"bytes"
	"testing"

	"github.com/anole/anole/plugins/internal/wasmfile"
)

// The supervisor's tests run these modules; this package may not import it.
func TestModules(t *testing.T) {
	list := Modules()
	for i, m := range list {
		if i < len(goModules) && m.Description.Name != goModules[i].name {
			t.Errorf("module %s runs in the role %s", m.Description.Name, goModules[i].name)
		}
		if m.Wasm == nil {
			continue
		}
		module, err := m.Wasm()
		if err != nil || !bytes.HasPrefix(module, []byte("\x00asm")) {
			t.Errorf("module %s does not unpack to WebAssembly: %v", m.Description.Name, err)
		}
	}
}

func BenchmarkModules(b *testing.B) {
	for b.Loop() {
		Modules()
	}
}

func BenchmarkUnpack(b *testing.B) {
	for b.Loop() {
		if _, err := wasmfile.Unpack(coreWasm); err != nil {
			b.Fatal(err)
		}
	}
}
