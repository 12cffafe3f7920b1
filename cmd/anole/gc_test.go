package main

import "testing"

func TestGarbageGetsHeadroomByWhatMustBeScanned(t *testing.T) {
	const mb = 1 << 20
	for name, c := range map[string]struct {
		live, scanned uint64
		want          int
	}{
		"a small heap":       {4 * mb, 2 * mb, defaultGCPercent},
		"one large file":     {400 * mb, 4 * mb, minGCPercent},
		"a great many files": {400 * mb, 200 * mb, 50},
	} {
		got := gcPercent(c.live, c.scanned)
		if got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
