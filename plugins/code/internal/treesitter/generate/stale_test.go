package main

import (
	"testing"

	"github.com/anole/anole/plugins/internal/wasmfile"
)

func TestEmbeddedModuleIsCurrent(t *testing.T) {
	sources, err := hashSources("..")
	if err != nil || !wasmfile.IsCurrent("../"+moduleName, sources) {
		t.Errorf("the module is stale (error: %v): run go generate ./plugins/code/internal/treesitter", err)
	}
}
