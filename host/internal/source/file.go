package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/anole/anole/host/internal/placeholder"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
	"github.com/anole/anole/sdk"
)

const codeUnreadable sdk.Code = "unreadable"

// unreadable wraps an error of the file system. It drops the path, since replies name the file anyway.
func unreadable(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("%w: %w", sdk.Errorf(codeUnreadable, "cannot be read"), err)
}

// ReadFile returns a file's bytes and the stamp that it had before they were read.
func ReadFile(path string, limit int64) ([]byte, backend.Stamp, error) {
	if placeholder.IsAt(path) {
		return nil, backend.Stamp{}, unreadable(placeholder.Err)
	}
	// Without O_NONBLOCK, opening a named pipe that has taken the file's place would block the run.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, backend.Stamp{}, unreadable(err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, backend.Stamp{}, unreadable(err)
	}
	if !userpath.IsFile(info) {
		return nil, backend.Stamp{}, unreadable(errors.New("not a regular file"))
	}

	stamp := stampOf(info)
	var data bytes.Buffer
	if stamp.Size <= limit {
		distrustIfFresh(&stamp, time.Now())
		data.Grow(int(stamp.Size) + bytes.MinRead)
		if _, err := data.ReadFrom(io.LimitReader(f, limit+1)); err != nil {
			return nil, stamp, unreadable(err)
		}
	}
	// The file may have grown since its size was taken.
	size := max(stamp.Size, int64(data.Len()))
	if size > limit {
		return nil, stamp, tooLarge(size, limit)
	}
	return data.Bytes(), stamp, nil
}

// stampOf returns what shows, without reading a file, whether it may have changed.
func stampOf(info fs.FileInfo) backend.Stamp {
	changed, device := inodeOf(info)
	return backend.Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: changed, Device: device}
}

func tooLarge(size, limit int64) error {
	const megabyte = 1 << 20
	roundedUp := (size + megabyte - 1) / megabyte
	return sdk.Errorf(sdk.TooLarge,
		"too large: %d MB, and the limit is %d MB; raise the setting max_file_mb, or exclude the file",
		roundedUp, limit/megabyte)
}

// distrustIfFresh marks the stamp of a file that has only just been written. Another write could fall in the same tick
// of the file system's clock and leave the stamp as it is, so the next run must compare the file's hash instead.
func distrustIfFresh(s *backend.Stamp, now time.Time) {
	tick := 20 * time.Millisecond
	// Times in whole seconds suggest a file system such as FAT, whose clock ticks every two seconds.
	if s.Modified%int64(time.Second) == 0 && s.Changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	age := now.Sub(time.Unix(0, max(s.Changed, s.Modified)))
	if age.Abs() < tick {
		s.Changed = -1
	}
}
