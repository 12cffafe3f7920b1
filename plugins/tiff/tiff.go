// Package tiff is the stock loader for TIFF, the format of faxes and of many scanners.
//
// It converts the file to a PDF with a picture on each page, which the host then reads like any other scan. PDF has
// the same compressions, so most pages are copied without being decoded, and PDFium decodes them in its sandbox.
// That covers two-dimensional fax coding and JPEG, which Go's decoder for TIFF lacks.
package tiff

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/sdk"
)

// Loader returns the "tiff" loader.
func Loader() sdk.Loader {
	return sdk.Loader{
		Info:    sdk.Info{Name: "tiff", Version: "1", Description: "TIFF scans and faxes, for OCR to read by page."},
		Match:   []string{"*.tif", "*.tiff"},
		Seconds: 300,
		Load:    load,
	}
}

func load(_ sdk.Settings, file sdk.File) ([]sdk.Document, error) {
	if err := checkSignature(file.Data); err != nil {
		return nil, err
	}
	pages, err := readDirectories(file.Data)
	if err != nil {
		return nil, err
	}
	out := newPDF(len(file.Data))
	for i, page := range pages {
		if err := out.addPage(page); err != nil {
			return nil, fmt.Errorf("page %d: %w", i+1, err)
		}
	}
	return []sdk.Document{{ContentType: "tiff", Part: &sdk.Part{Extension: ".pdf", Data: out.finish()}}}, nil
}

func checkSignature(data []byte) error {
	const headerSize = 8
	switch string(data[:min(len(data), 4)]) {
	case "II*\x00", "MM\x00*":
		if len(data) < headerSize {
			return errCutShort
		}
		return nil
	case "II+\x00", "MM\x00+":
		return sdk.Errorf(sdk.Unsupported, "the file is a BigTIFF, which cannot be read; save it as TIFF or PDF")
	}
	// TIFF has no encryption of its own. These are the wrappers of Microsoft's rights management, and of OpenSSL.
	for _, wrapper := range []string{".pfile", "Salted__"} {
		if bytes.HasPrefix(data, []byte(wrapper)) {
			return sdk.Errorf(sdk.Encrypted, "the file is encrypted; save a copy without the protection")
		}
	}
	err := decode.Mistaken(data, "a TIFF", ".txt")
	refusal, isRefusal := errors.AsType[*sdk.Error](err)
	if isRefusal && refusal.Code == sdk.Damaged && len(data) > 0 {
		return sdk.Errorf(sdk.Damaged, "the file is damaged or encrypted: it does not start as a TIFF does")
	}
	return err
}

var errCutShort = sdk.Errorf(sdk.Damaged, "the TIFF is damaged or cut short; copy or scan it again")

func errUnsupported(what string) error {
	return sdk.Errorf(sdk.Unsupported, "the TIFF has %s, which cannot be read; save it as PDF", what)
}
