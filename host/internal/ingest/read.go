package ingest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/sdk"
)

const (
	// recipeVersion goes up when the host itself makes other documents of the
	// same plugin output.
	recipeVersion = 1

	codeUnreadable sdk.Code = "unreadable"
)

// reader is the source of files on disk. It decides which have to be read.
type reader struct {
	*Run
	total   int
	file    func(i int) candidate
	loaders stages.Loaders
	chunker *stages.Stage
	// warm starts the model while the first changed file is being loaded.
	warm func()
}

// unread is an item whose bytes await their loader.
type unread struct {
	*item
	loader *stages.Stage
	data   []byte
}

func (r *Run) newReader(total int, file func(i int) candidate) (source, error) {
	rd, err := r.readerOf(total, file)
	if err != nil {
		return nil, err
	}
	return rd.next, nil
}

func (r *Run) readerOf(total int, file func(i int) candidate) (*reader, error) {
	rd := &reader{Run: r, total: total, file: file, warm: func() {}}
	var err error
	if rd.loaders, err = r.Plugins.Loaders(r.Config); err != nil {
		return nil, err
	}
	if rd.chunker, err = r.Plugins.Hold(sdk.KindChunker, r.Config.Chunker); err != nil {
		return nil, err
	}
	r.Warn("%s", rd.chunker.Warning)
	// With vectors in store the model may not be needed at all, as after a rename.
	if s := r.embedder(); s != nil && r.State.Counts.Embedded == 0 {
		rd.warm = func() { r.Plugins.Begin(s) }
	}
	return rd, nil
}

func (rd *reader) next(ctx context.Context, from int) ([]*item, error) {
	files := make([]candidate, min(batchFiles, rd.total-from))
	for i := range files {
		files[i] = rd.file(from + i)
	}
	records := make([]*backend.File, len(files))
	err := rd.out.View(ctx, func(db backend.Reader) (err error) {
		var wanted backend.Wanted
		for _, c := range files {
			wanted.Sources = append(wanted.Sources, c.source)
		}
		err = db.Prefetch(wanted)
		for i := 0; i < len(files) && err == nil; i++ {
			records[i], err = db.File(files[i].source)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var items []*item
	var changed []unread
	for size := 0; len(items) < len(files) && size < batchBytes; {
		c := files[len(items)]
		u := rd.examine(c, rd.loaders.For(c.source), records[len(items)])
		items = append(items, u.item)
		if u.outcome == indexed {
			changed, size = append(changed, u), size+len(u.data)
		}
	}
	if len(changed) > 0 {
		rd.warm()
	}
	return items, rd.extract(ctx, changed)
}

// examine compares a file with its record, reading it only if the stamp leaves doubt.
func (rd *reader) examine(c candidate, loader *stages.Stage, old *backend.File) unread {
	u := unread{item: new(item), loader: loader}
	if u.loader == nil {
		return u // the settings changed after the walk
	}
	f := &u.file
	*f = backend.File{Source: c.source, Metadata: c.target.Root.Metadata}
	if old != nil {
		*f = *old
	}
	if c.target.Metadata != nil {
		f.Metadata = c.target.Metadata
	}
	if choice := c.target.Choice; choice != nil {
		f.DocID, u.replaces = backend.Name(choice.DocID), choice.replaces
	}
	f.Page, f.Origins = c.page, rd.Home.Join(f.Origins)
	u.dirty = old != nil && !rd.Home.Has(old)
	recipe := rd.recipe(loader, f)
	settled := old != nil && rd.settled(old, recipe, f, c.stamp.Size)
	if f.Deleted {
		settled = !c.byName
	}
	if settled && c.stamp == old.Stamp {
		return u
	}

	data, stamp, err := c.text, c.stamp, error(nil)
	if c.text == nil {
		data, stamp, err = ReadFile(c.path, rd.Config.MaxFileSize())
	}
	if errors.Is(err, fs.ErrNotExist) {
		return unread{item: new(item)} // gone since the walk
	} else if err != nil {
		f.Stamp, f.Hash, f.Recipe, f.ReadAs = stamp, "", recipe, ""
		u.fail(problem(err))
		return u
	}
	sum := sha256.Sum256(data)
	hash := hex.EncodeToString(sum[:])
	if settled && hash == old.Hash {
		f.Stamp, u.dirty = stamp, u.dirty || stamp != old.Stamp
		return u
	}
	if old != nil && hash != old.Hash {
		if f.Origins = rd.Home.Join(nil); !rd.Home.Has(old) && len(old.Origins) > 0 {
			rd.Warn("some files replaced others of the same name from %s; if they are different documents, set ANOLE_ROOT to a higher folder", old.Origins[0])
		}
	}
	f.Stamp, f.Hash, f.Recipe, f.ReadAs, f.Problem, f.Deleted = stamp, hash, recipe, "", nil, false
	u.outcome, u.data, f.Described = indexed, data, ""
	return u
}

// settled reports whether the bytes that a record is of would come to the same end again.
func (rd *reader) settled(old *backend.File, recipe string, now *backend.File, size int64) bool {
	if old.ReadAs != "" {
		if loader := rd.loaders.For(old.Source + old.ReadAs); loader != nil {
			recipe = rd.recipe(loader, now)
		}
	}
	// A file without a hash was too large to read, and the limit may have risen.
	return old.Recipe == recipe &&
		(old.Problem == nil || lasting(old.Problem.Code) && (old.Hash != "" || size > rd.Config.MaxFileSize()))
}

// recipe identifies everything but the bytes that goes into a file's documents.
func (rd *reader) recipe(loader *stages.Stage, f *backend.File) string {
	metadata := f.Metadata
	if len(metadata) == 0 {
		metadata = nil
	}
	return stages.Fingerprint(recipeVersion, loader.Fingerprint, rd.chunker.Fingerprint, metadata, f.DocID, f.Page)
}

// lasting reports whether a problem lies in the file, so that another try is pointless.
func lasting(code sdk.Code) bool {
	switch code {
	case sdk.Unsupported, sdk.Binary, sdk.Damaged, sdk.Encrypted, sdk.NoText, sdk.TooLarge:
		return true
	}
	return false
}

func problem(err error) *sdk.Error { return &sdk.Error{Code: stages.CodeOf(err), Message: err.Error()} }

func unreadable(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("%w: %w", sdk.Errorf(codeUnreadable, "cannot be read"), err)
}

// ReadFile returns a file's bytes and the stamp that it had before they were read.
func ReadFile(path string, most int64) ([]byte, backend.Stamp, error) {
	// Without O_NONBLOCK, a pipe put in the file's place would block the run.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, backend.Stamp{}, unreadable(err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("not a regular file")
	}
	if err != nil {
		return nil, backend.Stamp{}, unreadable(err)
	}
	stamp := stampOf(info)
	var data bytes.Buffer
	if stamp.Size <= most {
		distrustIfFresh(&stamp, time.Now())
		data.Grow(int(stamp.Size) + bytes.MinRead)
		if _, err := data.ReadFrom(io.LimitReader(f, most+1)); err != nil {
			return nil, stamp, unreadable(err)
		}
	}
	if size := max(stamp.Size, int64(data.Len())); size > most {
		return nil, stamp, sdk.Errorf(sdk.TooLarge, "too large: %d MB, and the limit is %d MB; raise the setting max_file_mb, or exclude the file",
			(size+1<<20-1)>>20, most>>20)
	}
	return data.Bytes(), stamp, nil
}

// distrustIfFresh marks the stamp of a file so fresh that another write could
// fall in the same tick of the file system's clock and leave no trace.
func distrustIfFresh(s *backend.Stamp, now time.Time) {
	tick := 20 * time.Millisecond
	if s.Modified%int64(time.Second) == 0 && s.Changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	if age := now.Sub(time.Unix(0, max(s.Changed, s.Modified))); age.Abs() < tick {
		s.Changed = -1
	}
}
