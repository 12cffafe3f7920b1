package web

import (
	"bytes"
	"mime"
	"net/http"
	"path"
	"strings"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/httpd"
	"github.com/anole/anole/internal/fault"
)

// The two routes in this file send a document's bytes. A database may be a stranger's, so the bytes must prove to be
// of a type that cannot act as a page of this server, as HTML or SVG could.

// picture sends the stored copy of a picture.
func (a *api) picture(w http.ResponseWriter, r *http.Request) {
	data, err := a.readPicture(r)
	if err != nil {
		httpd.Fail(w, err)
		return
	}
	w.Header().Set("Content-Type", http.DetectContentType(data))
	// The page puts the picture's hash in the URL, so a cached copy cannot be out of date.
	w.Header().Set("Cache-Control", "private, max-age=3600")
	_, _ = w.Write(data) // A client that has left needs no answer.
}

func (a *api) readPicture(r *http.Request) ([]byte, error) {
	_, doc, err := a.read(r, host.ReadRequest{Picture: true})
	if err != nil {
		return nil, err
	}
	if doc.Image == nil || !strings.HasPrefix(http.DetectContentType(doc.Image.Data), "image/") {
		return nil, fault.Fix(fault.New(fault.NotFound, "%s is not a picture", doc.DocID), "Open it as a document.")
	}
	return doc.Image.Data, nil
}

// original sends the file of a PDF to the browser's own viewer.
func (a *api) original(w http.ResponseWriter, r *http.Request) {
	data, err := a.readPDF(r)
	if err != nil {
		// This reply is shown in a tab of its own, where a person reads it.
		http.Error(w, fault.Explain(err), http.StatusNotFound)
		return
	}
	name := map[string]string{"filename": path.Base(r.URL.Query().Get("doc"))}
	w.Header().Set("Content-Type", "application/pdf")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("inline", name))
	w.Header().Set("Cache-Control", "no-store")
	// The page's policy would keep the viewer from starting.
	w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
	_, _ = w.Write(data) // A client that has left needs no answer.
}

func (a *api) readPDF(r *http.Request) ([]byte, error) {
	engine, doc, err := a.read(r, host.ReadRequest{MaxChars: 1})
	if err != nil {
		return nil, err
	}
	notPDF := fault.Fix(fault.New(fault.NotFound, "%s is not a PDF", doc.DocID), "Open it from its folder.")
	if doc.ContentType != "pdf" {
		return nil, notPDF
	}
	data, err := engine.Original(r.Context(), doc.DocID)
	if err != nil {
		return nil, err
	}
	// Viewers allow some bytes before the header.
	const headerRoom = 1024
	if !bytes.Contains(data[:min(len(data), headerRoom)], []byte("%PDF-")) {
		return nil, notPDF
	}
	return data, nil
}
