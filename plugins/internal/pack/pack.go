// Package pack reads the parts of a zipped document, such as a DOCX or an EPUB, within limits on their unpacked size.
// Begin with [Open].
package pack

import (
	"archive/zip"
	"bytes"
	"errors"
	"net/url"
	"path"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/sdk"
)

const (
	// maxUnpacked bounds the sum of all parts that are read. A part that is read twice counts twice.
	maxUnpacked = 256 << 20
	// maxWhole bounds a part that is read whole, rather than streamed.
	maxWhole = 64 << 20
	// encryptedFlag is the bit of a ZIP header that marks a part with a password.
	encryptedFlag = 1
)

// Archive is an open ZIP file. It remembers its first failure and reads nothing after it, so a loader can go on as if
// the parts were missing, and check Err at the end.
type Archive struct {
	Err      error
	parts    map[string]*zip.File
	unpacked uint64
}

// Open reads the list of parts. If the file turns out to be plain text, the error tells the host to read it under the
// extension ifText.
func Open(data []byte, ifText string) (*Archive, error) {
	if !bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return nil, decode.Mistaken(data, "an Office document or an e-book", ifText)
	}
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // Nothing is written to disk, so any path is safe.
		return nil, sdk.Errorf(sdk.Damaged, "the file is damaged or cut short (%v)", err)
	}
	a := &Archive{parts: map[string]*zip.File{}}
	for _, f := range r.File {
		a.parts[key(f.Name)] = f
	}
	return a, nil
}

// key normalises a part's name, since programs differ in its case, slashes and escapes.
func key(name string) string {
	plain, err := url.PathUnescape(name)
	if err == nil {
		name = plain
	}
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

// Resolve returns the part that a reference in the part from leads to.
func Resolve(from, reference string) string {
	reference, _, _ = strings.Cut(reference, "#")
	if strings.HasPrefix(reference, "/") {
		return key(reference)
	}
	return key(path.Join(path.Dir(from), reference))
}

// Has reports whether there is such a part.
func (a *Archive) Has(name string) bool { return a.parts[key(name)] != nil }

// Need fails the archive if it lacks a part.
func (a *Archive) Need(name string) {
	if !a.Has(name) && a.Err == nil {
		a.Err = sdk.Errorf(sdk.Damaged, "the file is damaged: it lacks its part %s", name)
	}
}

// unpack returns the contents of a part. It can rely on the stated size, because package zip returns an error for a
// part whose real size differs.
func unpack(f *zip.File) ([]byte, error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	// With room to spare, neither the buffer nor a scanner copies the part.
	part := bytes.NewBuffer(make([]byte, 0, f.UncompressedSize64+bytes.MinRead))
	_, err = part.ReadFrom(r)
	return part.Bytes(), errors.Join(err, r.Close())
}

func (a *Archive) read(name string, limit uint64, use func([]byte) error) {
	f := a.parts[key(name)]
	if f == nil || a.Err != nil {
		return
	}
	a.unpacked += min(f.UncompressedSize64, maxUnpacked+1)
	switch {
	case f.Flags&encryptedFlag != 0:
		a.Err = sdk.Errorf(sdk.Encrypted, "the file is encrypted; save a copy without the password")
	case a.unpacked > maxUnpacked:
		a.Err = sdk.Errorf(sdk.TooLarge, "too large: it unpacks to over %d MB; split the file or exclude it",
			maxUnpacked>>20)
	case f.UncompressedSize64 > limit:
		a.Err = sdk.Errorf(sdk.TooLarge, "too large: its part %s unpacks to over %d MB; split the file or exclude it",
			f.Name, limit>>20)
	default:
		part, err := unpack(f)
		if err == nil {
			err = use(part)
		}
		if coded, ok := errors.AsType[*sdk.Error](err); ok {
			a.Err = coded
		} else if err != nil {
			a.Err = sdk.Errorf(sdk.Damaged, "the file is damaged: %s: %v", f.Name, err)
		}
	}
}

// Bytes returns a part, or nil.
func (a *Archive) Bytes(name string) (data []byte) {
	a.read(name, maxWhole, func(part []byte) error {
		data = part
		return nil
	})
	return data
}

// XML returns a part's tree, or nil.
func (a *Archive) XML(name string) (root *markup.Node) {
	a.scan(name, maxWhole, func(s *markup.Scanner) { root = s.Node() })
	return root
}

// Scan calls use with a scanner of a part, if there is such a part. The scanner's error becomes the archive's.
func (a *Archive) Scan(name string, use func(*markup.Scanner)) { a.scan(name, maxUnpacked, use) }

func (a *Archive) scan(name string, limit uint64, use func(*markup.Scanner)) {
	a.read(name, limit, func(part []byte) (err error) {
		if bytes.HasPrefix(part, []byte("\xff\xfe")) || bytes.HasPrefix(part, []byte("\xfe\xff")) {
			part, err = unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM).NewDecoder().Bytes(part)
			if err != nil {
				return err
			}
		}
		// The collector lets garbage grow as large as all that is in use, and the part alone may be a quarter of
		// the memory. A Wasm guest reads one file at a time, so the setting affects no other.
		if len(part) > maxWhole && runtime.GOARCH == "wasm" {
			const garbagePercent = 25
			defer debug.SetGCPercent(debug.SetGCPercent(garbagePercent))
		}
		s := markup.NewScanner(part)
		use(s)
		return s.Err()
	})
}

// Nested calls use with an archive that was a part of this one, and returns its failure. What it unpacks counts
// towards this archive's limit.
func (a *Archive) Nested(data []byte, use func(*Archive)) error {
	inner, err := Open(data, "")
	if err != nil {
		return err
	}
	inner.unpacked = a.unpacked
	use(inner)
	a.unpacked = inner.unpacked
	return inner.Err
}

// Packed returns the time that the archive gives a part, or zero if there is no such part.
func (a *Archive) Packed(name string) time.Time {
	f := a.parts[key(name)]
	if f == nil {
		return time.Time{}
	}
	return f.Modified
}
