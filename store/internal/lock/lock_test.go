package lock

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/anole/anole/internal/testenv"
)

func newLock(t *testing.T, patience time.Duration) Lock {
	return Lock{Path: filepath.Join(t.TempDir(), "x.lock"), Patience: patience}
}

func TestWriterGetsItsTurnAmongReaders(t *testing.T) {
	l := newLock(t, 5*time.Second)
	ctx, stop := context.WithCancel(t.Context())
	var readers sync.WaitGroup
	// Each reader takes the lock again before the others let go.
	for range 4 {
		readers.Go(func() {
			for ctx.Err() == nil {
				if release, err := l.Shared(ctx); err == nil {
					time.Sleep(20 * time.Millisecond)
					release()
				}
			}
		})
		time.Sleep(5 * time.Millisecond)
	}
	release, err := l.Exclusive(t.Context(), nil)
	stop()
	testenv.Must(t, err)
	release()
	readers.Wait()
}

func TestLiveHolderIsWaitedForAndSeesTheWaiter(t *testing.T) {
	l := newLock(t, 400*time.Millisecond)
	release, err := l.Exclusive(t.Context(), nil)
	testenv.Must(t, err)
	if l.Wanted() {
		t.Error("wanted with nobody waiting")
	}
	second, err := l.Exclusive(t.Context(), func(pid int) {
		if pid != os.Getpid() || !l.Wanted() {
			t.Errorf("holder %d, wanted %v", pid, l.Wanted())
		}
		time.AfterFunc(2*l.Patience, release)
	})
	testenv.Must(t, err)
	second()
}

func TestSilentHolderIsGivenUpOn(t *testing.T) {
	l := newLock(t, 100*time.Millisecond)
	frozen := file(l.Path)
	testenv.Must(t, frozen.Lock())
	defer frozen.Close()
	if _, err := l.Shared(t.Context()); !errors.Is(err, ErrStuck) {
		t.Errorf("got %v, want ErrStuck", err)
	}
	if release, err := l.Try(); release != nil || err != nil {
		t.Errorf("Try on a held lock: %v", err)
	}
}
