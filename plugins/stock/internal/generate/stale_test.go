package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEmbeddedModuleIsCurrent(t *testing.T) {
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join("..", "..", name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	for _, name := range modules {
		want, err := record(name, read(name+".wasm.zst"))
		if err != nil {
			t.Fatal(err)
		}
		if got := string(read(name + ".sum")); !slices.Equal(strings.Fields(got), strings.Fields(want)) {
			t.Errorf("%s is stale: run go generate ./plugins/stock\nrecorded:\n%snow:\n%s", name, got, want)
		}
	}
}
