package eval

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/anole/anole/internal/fault"
)

// eachLine calls read for each line of a file that is not blank. The remedy says
// what the file should look like.
func eachLine(path, remedy string, read func(line []byte) error) error {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fault.Fix(fault.New(fault.NotFound, "there is no file %s", path), remedy)
	}
	if err != nil {
		return err
	}
	defer f.Close()
	lines := bufio.NewReader(f)
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		if len(line) > 0 {
			if err := read(line); err != nil {
				return fault.Invalid(remedy, "%s:%d: %w", path, number, err)
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fault.Invalid(remedy, "%w", err)
		}
	}
}

// eachRecord reads a file of JSON Lines.
func eachRecord[R any](path, remedy string, read func(R) error) error {
	return eachLine(path, remedy, func(line []byte) error {
		var record R
		if err := json.Unmarshal(line, &record); err != nil {
			return err
		}
		return read(record)
	})
}

// id is a JSON string, or a number that stands for one.
type id string

func (i *id) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*json.Number)(i)) == nil {
		return nil
	}
	return json.Unmarshal(data, (*string)(i))
}
