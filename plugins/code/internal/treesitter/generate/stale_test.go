package main

import "testing"

func TestEmbeddedModuleIsCurrent(t *testing.T) {
	if err := checkCurrent(".."); err != nil {
		t.Error(err)
	}
}
