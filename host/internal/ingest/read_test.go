package ingest

import (
	"testing"
	"time"

	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
)

// The file does not exist, so any attempt to read it shows.
func TestUnchangedFileIsNotRead(t *testing.T) {
	rd := &reader{Run: new(Run), chunker: new(stages.Stage)}
	loader := new(stages.Stage)
	c := candidate{path: "no-such-file.md", source: "a.md", stamp: backend.Stamp{Size: 3, Modified: 7, Changed: 8}, target: new(Target)}
	old := &backend.File{Source: "a.md", Stamp: c.stamp, Recipe: rd.recipe(loader, new(backend.File))}
	if u := rd.examine(c, loader, old); u.file.Source != "a.md" || u.outcome != unchanged || u.dirty {
		t.Errorf("with the same stamp: %+v", u.item)
	}
	c.stamp.Changed++
	if u := rd.examine(c, loader, old); u.file.Source != "" {
		t.Errorf("with another stamp, the file was not looked for: %+v", u.item)
	}
}

func TestFreshStampIsDistrusted(t *testing.T) {
	written := time.Unix(100, 5)
	for _, c := range []struct {
		written time.Time
		age     time.Duration
		trusted bool
	}{
		{written, time.Millisecond, false}, {written, time.Second, true},
		{written.Truncate(time.Second), time.Second, false}, {written.Truncate(time.Second), 3 * time.Second, true},
	} {
		s := backend.Stamp{Modified: c.written.UnixNano(), Changed: c.written.UnixNano()}
		if distrustIfFresh(&s, c.written.Add(c.age)); (s.Changed != -1) != c.trusted {
			t.Errorf("%+v: %+v", c, s)
		}
	}
}
