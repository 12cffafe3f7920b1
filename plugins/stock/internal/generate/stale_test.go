package main

import (
	"path/filepath"
	"testing"

	"github.com/anole/anole/plugins/internal/wasmfile"
)

func TestEmbeddedModuleIsCurrent(t *testing.T) {
	stock := filepath.Join("..", "..")
	check := func(name string, sources []byte, err error) {
		if err != nil || !wasmfile.IsCurrent(filepath.Join(stock, name), sources) {
			t.Errorf("%s is stale (error: %v): run go generate ./plugins/stock", name, err)
		}
	}
	for _, name := range goModules {
		sources, err := hashGuest(name)
		check(name, sources, err)
	}
	for _, name := range rustModules {
		sources, err := hashCrate(stock, name)
		check(name, sources, err)
	}
}
