package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const defaultMaxFileMB = 100

var sizeForm = regexp.MustCompile(`^(\d+(?:\.\d+)?) *(?:([MG])(?:I?B)?)?$`)

// Limits returns a stage's time for a call and its memory in bytes. Zero stands for the default.
func (s Stage) Limits() (timeout time.Duration, memory int64, err error) {
	if value, set := s[KeyTimeout]; set {
		timeout, err = duration(value)
	}
	if err != nil {
		return 0, 0, err
	}
	if value, set := s[KeyMemory]; set {
		memory, err = size(value)
	}
	return timeout, memory, err
}

// duration reads "90s" or "2m". A bare number counts seconds.
func duration(value any) (time.Duration, error) {
	text := strings.TrimSpace(fmt.Sprint(value))
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < time.Millisecond {
		return 0, fmt.Errorf(`the timeout %q is not a time such as "500ms", "30s" or "2m"`, fmt.Sprint(value))
	}
	return d, nil
}

// size reads "256MB" or "2GB", in powers of two. A bare number counts megabytes.
func size(value any) (int64, error) {
	match := sizeForm.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(fmt.Sprint(value))))
	if match == nil {
		return 0, fmt.Errorf(`the memory %q is not a size such as "256MB" or "2GB"`, fmt.Sprint(value))
	}
	megabytes, _ := strconv.ParseFloat(match[1], 64) // The pattern admits only numbers.
	if match[2] == "G" {
		megabytes *= 1 << 10
	}
	if megabytes < 1 || megabytes > 1<<20 {
		return 0, errors.New("the memory must be from 1MB to 1024GB")
	}
	return int64(megabytes * (1 << 20)), nil
}

// MaxFileSize is the size in bytes of the largest file that is read.
func (c *Config) MaxFileSize() int64 { return cmp.Or(c.MaxFileMB, defaultMaxFileMB) << 20 }

func megabytes(value any) (int64, error) {
	const most = 1024
	n, err := strconv.ParseInt(fmt.Sprint(value), 10, 64)
	if err != nil || n < 1 || n > most {
		return 0, fmt.Errorf("%v is not a whole number from 1 to %d", value, most)
	}
	return n, nil
}
