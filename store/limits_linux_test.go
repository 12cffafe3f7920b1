package store

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// ranInChild runs the test again in a process of its own, whose limits it may
// lower without harm to the test runner. In that process it returns false.
func ranInChild(t *testing.T) bool {
	const variable = "ANOLE_TEST_CHILD"
	if os.Getenv(variable) != "" {
		return false
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"=1")
	out, err := child.CombinedOutput()
	if err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	return true
}

// withLimit runs fn under a lower limit on one of the process's resources.
func withLimit(t *testing.T, resource int, limit uint64, fn func() error) error {
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(resource, &usual))
	must(t, syscall.Setrlimit(resource, &syscall.Rlimit{Cur: limit, Max: usual.Max}))
	defer func() { must(t, syscall.Setrlimit(resource, &usual)) }()
	return fn()
}

func TestPurgeOnAFullDiskStaysDue(t *testing.T) {
	if ranInChild(t) {
		return
	}
	// The first limit stops the new segment, and the second only the copy of the store.
	for _, limit := range []uint64{100, 200_000} {
		f := newFixture(t)
		f.put(secretFile("a"), file("b", "elm"))
		f.put(file("large", strings.Repeat("oak ", 100_000)))
		f.remove("a", backend.EraseNow)
		if limit > 100 {
			must(t, f.lease.(*lease).purgeSegments(t.Context()))
		}
		err := withLimit(t, syscall.RLIMIT_FSIZE, limit, func() error { return f.lease.Purge(t.Context()) })
		if !fault.Is(err, fault.DiskFull) {
			t.Errorf("with files of %d bytes: %v", limit, err)
		}
		f.expectErasure(backend.EraseNow)
		must(t, f.lease.Purge(t.Context()))
		f.expectErasure(backend.EraseLater)
	}
}
