package download

import (
	"context"
	"errors"
	"io"
	"net/http"
)

// ErrNoRanges says that a server sends only whole files.
var ErrNoRanges = errors.New("the server does not send parts of files")

// Read returns a small document for which there is no checksum.
func Read(url, token string, limit int64, report Report) ([]byte, error) {
	return File{URL: url, Token: token}.read(0, limit, report)
}

// Tail returns the last bytes of a file, which no checksum covers.
func (f File) Tail(size int64, report Report) ([]byte, error) {
	from := -size
	if f.Size > 0 {
		from = max(0, f.Size-size)
	}
	return f.read(from, size, report)
}

func (f File) read(from, limit int64, report Report) ([]byte, error) {
	if Offline() {
		return nil, ErrOffline
	}
	for failures := 1; ; failures++ {
		data, err := f.readOnce(from, limit)
		if !awaitRetry(err, failures, report) {
			return data, err
		}
	}
}

func (f File) readOnce(from, limit int64) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), StallTimeout())
	defer cancel()
	resp, err := f.request(ctx, from)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	isPart := from != 0 && resp.StatusCode == http.StatusPartialContent
	if !isPart {
		_, err = f.startOf(resp, 0)
		if err != nil {
			return nil, err
		}
		if from != 0 {
			return nil, ErrNoRanges
		}
	}
	return io.ReadAll(io.LimitReader(resp.Body, limit))
}
