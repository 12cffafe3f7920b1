package watch

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"unicode/utf16"

	"golang.org/x/sys/windows"
)

// bufferSize is the most that Windows allows for a folder on the network.
const bufferSize = 64 << 10

// changesOfInterest has the attributes, because they are all that changes when a placeholder is downloaded.
const changesOfInterest = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME |
	windows.FILE_NOTIFY_CHANGE_SIZE | windows.FILE_NOTIFY_CHANGE_LAST_WRITE | windows.FILE_NOTIFY_CHANGE_ATTRIBUTES

// A treeReader reads the changes under one folder, at any depth. fsnotify does not offer that.
type treeReader struct {
	top     string
	watcher *Watcher
	folder  windows.Handle
	// stopped is an event that ends the reading.
	stopped windows.Handle

	// Windows writes to these two while a request is pending.
	request windows.Overlapped
	buffer  []byte
}

// watchTree reports the changes under a folder from now on, until stop is called. Stop does not wait.
func watchTree(top string, w *Watcher) (stop func(), err error) {
	stopped, err := windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		return nil, err
	}
	r := &treeReader{top: top, watcher: w, stopped: stopped, buffer: make([]byte, bufferSize)}
	started := make(chan error)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		r.run(started)
	}()
	stop = func() {
		_ = windows.SetEvent(stopped)
		go func() {
			<-ended
			_ = windows.CloseHandle(stopped)
		}()
	}
	if err := <-started; err != nil {
		stop()
		return nil, &os.PathError{Op: "watch", Path: top, Err: err}
	}
	return stop, nil
}

// run sends the outcome of its first request, and then goes on until it is stopped or the folder is lost.
func (r *treeReader) run(started chan<- error) {
	// Windows cancels a request when the thread that made it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer r.close()

	err := r.open()
	if err == nil {
		err = r.requestChanges()
	}
	started <- err
	if err != nil {
		return
	}
	for err == nil {
		err = r.receive()
		if err == nil {
			err = r.requestChanges()
		}
	}
	if !errors.Is(err, windows.ERROR_OPERATION_ABORTED) {
		r.watcher.onChange(r.top, vanished)
	}
}

func (r *treeReader) open() error {
	name, err := windows.UTF16PtrFromString(r.top)
	if err != nil {
		return err
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	const flags = windows.FILE_FLAG_BACKUP_SEMANTICS | windows.FILE_FLAG_OVERLAPPED
	folder, err := windows.CreateFile(name, windows.FILE_LIST_DIRECTORY, shareAll, nil, windows.OPEN_EXISTING, flags, 0)
	if err != nil {
		return err
	}
	r.folder = folder
	r.request.HEvent, err = windows.CreateEvent(nil, 1, 0, nil)
	return err
}

func (r *treeReader) close() {
	for _, handle := range []windows.Handle{r.folder, r.request.HEvent} {
		if handle != 0 {
			_ = windows.CloseHandle(handle)
		}
	}
}

// requestChanges requests the next changes. From the first request on, Windows keeps those that happen between two.
func (r *treeReader) requestChanges() error {
	const recursive = true
	return windows.ReadDirectoryChanges(
		r.folder, &r.buffer[0], bufferSize, recursive, changesOfInterest, nil, &r.request, 0)
}

// receive waits for the answer to a request, and passes it on.
func (r *treeReader) receive() error {
	first, err := windows.WaitForMultipleObjects([]windows.Handle{r.stopped, r.request.HEvent}, false, windows.INFINITE)
	isOver := err != nil || first == windows.WAIT_OBJECT_0
	if isOver {
		_ = windows.CancelIoEx(r.folder, &r.request) // It may have been answered meanwhile.
	}
	// Even a cancelled request is waited for, because it owns the buffer.
	var size uint32
	err = windows.GetOverlappedResult(r.folder, &r.request, &size, true)
	switch {
	case isOver:
		return windows.ERROR_OPERATION_ABORTED
	case err != nil && !errors.Is(err, windows.ERROR_NOTIFY_ENUM_DIR):
		return err
	case size == 0:
		r.watcher.onOverflow()
	default:
		r.report(r.buffer[:size])
	}
	return nil
}

// report decodes a chain of FILE_NOTIFY_INFORMATION records.
func (r *treeReader) report(records []byte) {
	const headerSize = 12
	for {
		next := binary.LittleEndian.Uint32(records)
		action := binary.LittleEndian.Uint32(records[4:])
		nameSize := binary.LittleEndian.Uint32(records[8:])
		name := make([]uint16, nameSize/2)
		for i := range name {
			name[i] = binary.LittleEndian.Uint16(records[headerSize+2*i:])
		}
		r.watcher.onChange(filepath.Join(r.top, string(utf16.Decode(name))), changeOf(action))
		if next == 0 {
			return
		}
		records = records[next:]
	}
}

func changeOf(action uint32) change {
	switch action {
	case windows.FILE_ACTION_REMOVED, windows.FILE_ACTION_RENAMED_OLD_NAME:
		return vanished
	case windows.FILE_ACTION_MODIFIED:
		return written
	}
	return appeared
}
