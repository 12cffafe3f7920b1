package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"syscall"

	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/anole/anole/index"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// This file tells damage from other failures. The remedy for damage is a repair,
// which drops what it cannot read, so neither a bug nor a lack of memory may pass for it.

const (
	boltPackage  = "go.etcd.io/bbolt"
	storePackage = "github.com/anole/anole/store"
)

// openError explains why bbolt could not open the file.
func (d *db) openError(err error) error {
	_, fromSystem := errors.AsType[syscall.Errno](err)
	switch {
	case fromSystem:
		return cannotOpen(err)
	case errors.Is(err, bolterrors.ErrTimeout):
		return d.busy(d.access.Holder())
	case errors.Is(err, bolterrors.ErrInvalid), errors.Is(err, bolterrors.ErrChecksum),
		errors.Is(err, bolterrors.ErrVersionMismatch):
		return d.damaged(err)
	}
	// bbolt gives only a text for the rest, such as a file that is too short or a failed madvise.
	return d.damageOr(cannotOpen(err))
}

// panicError explains a panic in a transaction. It must be called by the deferred
// function that recovered it, while the stack still shows where it was raised.
func (d *db) panicError(value any) error {
	function := panickingFunction()
	bug := fault.Fix(fault.New(fault.Failed, "internal error in %s: %v", function, value),
		"This is a bug in the program. Please report it.")
	switch {
	case strings.HasPrefix(function, boltPackage):
		// A panic is how bbolt reports a bad page.
		return d.damaged(fmt.Errorf("%v", value))
	case strings.HasPrefix(function, storePackage):
		// Our own code can trip over a bad record, but also over a bad argument.
		return d.damageOr(bug)
	}
	// The caller's code only ever sees checked copies of records.
	return bug
}

// panickingFunction names the innermost function of the current panic that is not in the standard library.
func panickingFunction() string {
	var stack [64]uintptr
	depth := runtime.Callers(0, stack[:])
	frames := runtime.CallersFrames(stack[:depth])
	belowPanic := false
	for {
		frame, more := frames.Next()
		if belowPanic && !isStandard(frame.Function) || !more {
			return frame.Function
		}
		belowPanic = belowPanic || frame.Function == "runtime.gopanic"
	}
}

// isStandard reports whether a function's import path lacks a domain, as in "bytes.Compare" or "sync/atomic.Load".
func isStandard(function string) bool {
	first, _, hasSlash := strings.Cut(function, "/")
	if hasSlash {
		return !strings.Contains(first, ".")
	}
	return !strings.HasPrefix(function, "main.")
}

// damageOr reads the whole file, and returns the damage that it finds or else the
// given error. The caller keeps writers away.
func (d *db) damageOr(otherwise error) error {
	err := d.verify(context.Background())
	if fault.Is(err, fault.DatabaseDamaged) {
		return err
	}
	return otherwise
}

// verify checks every page and record of the file.
func (d *db) verify(ctx context.Context) error {
	return d.walk(ctx, func(_, _, _ []byte) error { return nil }, nil)
}

// needsRebuild reports whether an error from a segment means that the file is lost, damaged or on a bad sector.
func needsRebuild(err error) bool {
	return errors.Is(err, index.ErrDamaged) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.EIO)
}

// isUnusable reports whether an error from a draft means that trying again cannot
// help. After any other, the draft's hours of work are worth keeping.
func isUnusable(err error) bool {
	return errors.Is(err, backend.ErrNoDatabase) || errors.Is(err, fs.ErrPermission) ||
		fault.Is(err, fault.DatabaseDamaged)
}
