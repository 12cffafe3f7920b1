package office

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/quotedprintable"
	"net/textproto"
	"path"
	"strings"

	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/internal/pack"
	"github.com/anole/anole/plugins/internal/page"
	"github.com/anole/anole/sdk"
)

// deepestImport bounds documents within documents, since an archive can be made to contain itself.
const deepestImport = 8

// importPart writes an altChunk: a whole file that a program put into the document, for Word to convert on opening.
func (w word) importPart(id string) {
	name := w.follow(id)
	err := w.importFile(name)
	refusal, isRefusal := errors.AsType[*sdk.Error](err)
	switch {
	case isRefusal && refusal.Code == sdk.TooLarge:
		w.refuse(refusal.Code, refusal.Message)
	case err != nil:
		w.Warn("the imported part %.100s was not read (%v); open the file in Word and save it", path.Base(name), err)
	}
}

// importFile writes the text of an imported part. It finds the format from the content, since programs often give these
// parts the wrong extension.
func (w word) importFile(name string) error {
	if !w.Has(name) {
		return errors.New("it is missing")
	}
	data := w.Bytes(name)
	switch {
	case len(data) == 0:
		return nil
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return w.importDocument(data)
	case bytes.Contains(data[:min(len(data), 16)], []byte(`{\rtf`)):
		return errors.New("it is RTF")
	}
	source, err := decode.Member(data, markup.Declared(data))
	if err != nil {
		return errors.New("it is not text")
	}
	text := strings.TrimSpace(source.Text)
	start := strings.ToLower(text[:min(len(text), 2048)])
	extension := path.Ext(name)
	switch {
	case strings.Contains(start, "<pkg:package") || strings.Contains(start, "<w:worddocument"):
		return errors.New("it is Word XML")
	case extension == ".txt":
	case !strings.HasPrefix(start, "<") && strings.Contains(start, "content-type:"):
		return w.importArchivedPage(data)
	case strings.HasPrefix(start, "<") || strings.Contains(extension, "htm"):
		return w.importPage(text)
	}
	w.Paragraph(text)
	return nil
}

func (w word) importDocument(data []byte) error {
	if w.nesting == deepestImport {
		return errors.New("it is nested too deeply")
	}
	return w.Nested(data, func(archive *pack.Archive) {
		inner := file{Archive: archive, Writer: w.Writer}
		if !inner.part(inner.part("").mainPart()).readWord(w.deferred, w.nesting+1) {
			inner.refuse(sdk.Unsupported, "it is not a Word document")
		}
	})
}

func (w word) importPage(text string) error {
	root, err := page.Parse(text)
	if err == nil {
		page.Write(w.Writer, root, false)
	}
	return err
}

// importArchivedPage reads MHT: a MIME message whose first part is a page, and whose others are its pictures.
func (w word) importArchivedPage(data []byte) error {
	header, body, err := mimePart(data)
	if err != nil {
		return err
	}
	mediaType, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	for depth := 0; strings.HasPrefix(mediaType, "multipart/") && depth < deepestImport; depth++ {
		boundary := []byte("--" + parameters["boundary"])
		_, body, _ = bytes.Cut(body, boundary)
		body, _, _ = bytes.Cut(body, boundary)
		header, body, err = mimePart(body)
		if err != nil {
			return err
		}
		mediaType, parameters, _ = mime.ParseMediaType(header.Get("Content-Type"))
	}
	if !strings.HasPrefix(mediaType, "text/") {
		return errors.New("it does not begin with a page")
	}
	source, err := decode.Member(body, cmp.Or(parameters["charset"], markup.Declared(body)))
	if err != nil {
		return errors.New("its page is not text")
	}
	if mediaType == "text/plain" {
		w.Paragraph(source.Text)
		return nil
	}
	return w.importPage(source.Text)
}

// mimePart splits a part into its header and its decoded body.
func mimePart(data []byte) (textproto.MIMEHeader, []byte, error) {
	data = bytes.TrimLeft(data, "\ufeff \r\n")
	// A page may be one line, and the decoder fails on a line that is longer than its buffer.
	buffered := bufio.NewReaderSize(bytes.NewReader(data), len(data)+1)
	header, err := textproto.NewReader(buffered).ReadMIMEHeader()
	if err != nil {
		return nil, nil, errors.New("its MIME header is damaged")
	}
	var decoded io.Reader = buffered
	switch strings.ToLower(header.Get("Content-Transfer-Encoding")) {
	case "quoted-printable":
		decoded = quotedprintable.NewReader(buffered)
	case "base64":
		decoded = base64.NewDecoder(base64.StdEncoding, buffered)
	}
	body, err := io.ReadAll(decoded)
	return header, body, err
}
