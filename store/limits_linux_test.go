package store

import (
	"errors"
	"fmt"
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

// withoutRoomToMap runs fn in an address space that has no room for a file of a gigabyte.
func withoutRoomToMap(t *testing.T, fn func() error) error {
	statm, err := os.ReadFile("/proc/self/statm")
	must(t, err)
	var pages uint64
	_, err = fmt.Sscan(string(statm), &pages)
	must(t, err)
	return withLimit(t, syscall.RLIMIT_AS, pages*uint64(os.Getpagesize())+512<<20, fn)
}

func TestLackOfMemoryIsNotDamage(t *testing.T) {
	if ranInChild(t) {
		return
	}
	f := newFixture(t)
	f.put(file("a", "oak"))
	draft, err := f.lease.Draft(t.Context(), "purpose")
	must(t, err)
	must(t, draft.Commit(t.Context(), backend.Change{Puts: []backend.Put{file("b", "oak")}}))

	// bbolt maps the whole file, and a hole at its end takes no space.
	must(t, os.Truncate(open(f.dir, draftFile).file, 1<<30))
	err = withoutRoomToMap(t, func() error {
		must(t, f.lease.(*lease).sweep(t.Context()))
		_, err := f.lease.Draft(t.Context(), "purpose")
		return err
	})
	if !errors.Is(err, syscall.ENOMEM) || fault.Is(err, fault.DatabaseDamaged) {
		t.Errorf("resuming a draft gives %v", err)
	}
	if got := find(t, draft, "oak"); len(got) != 1 {
		t.Errorf("the draft has %v", got)
	}

	must(t, os.Truncate(f.file, 1<<30))
	err = withoutRoomToMap(t, func() error { return f.View(t.Context(), nil) })
	if !errors.Is(err, syscall.ENOMEM) || fault.Is(err, fault.DatabaseDamaged) {
		t.Errorf("a view gives %v", err)
	}
}

func TestLackOfFileDescriptorsIsNotDamage(t *testing.T) {
	if ranInChild(t) {
		return
	}
	f := newFixture(t)
	f.put(file("a", "oak"))
	// Each higher limit lets the work get one file further.
	for limit := range uint64(100) {
		db := Open(f.dir)
		var notes []string
		err := withLimit(t, syscall.RLIMIT_NOFILE, limit, func() (err error) {
			notes, err = db.Check(t.Context())
			return err
		})
		if notes != nil || fault.Is(err, fault.DatabaseDamaged) {
			t.Fatalf("with %d files: %v, %v", limit, notes, err)
		}
		if err == nil {
			return
		}
	}
	t.Error("the check never succeeded")
}
