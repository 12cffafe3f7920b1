package wasmfile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

func TestAModuleIsCurrentUntilItOrItsSourcesChange(t *testing.T) {
	name := filepath.Join(t.TempDir(), "core")
	sources := []byte{1}
	if IsCurrent(name, sources) {
		t.Error("a missing module is current")
	}
	testenv.Must(t, Save(name, []byte("module"), sources))
	module, err := Unpack([]byte(testenv.Read(t, name+".wasm.zst")))
	if err != nil || string(module) != "module" || !IsCurrent(name, sources) {
		t.Errorf("the saved module is not current, or unpacks to %q, %v", module, err)
	}
	if IsCurrent(name, []byte{2}) {
		t.Error("a module of other sources is current")
	}
	testenv.Must(t, os.WriteFile(name+".wasm.zst", []byte("other"), 0o644))
	if IsCurrent(name, sources) {
		t.Error("a changed module is current")
	}
}
