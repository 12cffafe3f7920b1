package pdf

import (
	"context"
	"errors"
	"io"
	"runtime"
	"sync"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/anole/anole/internal/cachedir"
	"github.com/anole/anole/plugins/pdf/internal/layout"
	"github.com/anole/anole/sdk"
)

const (
	memoryPages = 1 << 30 >> 16 // 1 GiB, as for any other guest
	// An outline's entries can form a loop.
	maxEntries      = 20_000
	maxOutlineDepth = 9
)

var pool = sync.OnceValues(func() (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().WithDebugInfoEnabled(false).WithMemoryLimitPages(memoryPages).
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling)
	start := func(config wazero.RuntimeConfig) (pdfium.Pool, error) {
		// The library's defaults would mount the whole disk, and write to stdout.
		return webassembly.Init(webassembly.Config{
			Context: experimental.WithCompilationWorkers(context.Background(), min(runtime.GOMAXPROCS(0), 4)), MaxTotal: 1,
			RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		})
	}
	// The cache only saves some seconds, so any trouble with it is no failure.
	if dir, err := cachedir.Path("pdfium"); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(dir); err == nil {
			if p, err := start(config.WithCompilationCache(cache)); err == nil {
				return p, nil
			}
		}
	}
	return start(config)
})

// document is an open file. Each has a new instance of PDFium, so that one file
// can neither see nor spoil the next.
type document struct {
	pdfium.Pdfium
	handle references.FPDF_DOCUMENT
	pages  int
}

func open(data []byte) (*document, error) {
	p, err := pool()
	d := new(document)
	if err == nil {
		d.Pdfium, err = p.GetInstanceWithContext(context.Background())
	}
	if err != nil {
		return nil, sdk.Errorf(sdk.Unavailable, "PDFium could not start: %v", err)
	}
	opened, err := d.OpenDocument(&requests.OpenDocument{File: &data})
	if err == nil {
		d.handle = opened.Document
		if count, err := d.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: d.handle}); err == nil && count.PageCount > 0 {
			d.pages = count.PageCount
			return d, nil
		}
	}
	d.close()
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return nil, sdk.Errorf(sdk.Encrypted, "the PDF is encrypted; save a copy without the password")
	}
	return nil, sdk.Errorf(sdk.Damaged, "the PDF is damaged or cut short")
}

func (d *document) close() { _ = d.Close() } // the instance is dropped whatever it says

func (d *document) page(index int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: d.handle, Index: index}}
}

func (d *document) property(name string) string {
	if reply, err := d.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: d.handle, Tag: name}); err == nil {
		return reply.Value
	}
	return ""
}

// outline returns as much of the bookmarks as can be read.
func (d *document) outline() (entries []layout.Entry) {
	steps := 0
	var walk func(parent *references.FPDF_BOOKMARK, level int)
	walk = func(parent *references.FPDF_BOOKMARK, level int) {
		first, err := d.FPDFBookmark_GetFirstChild(&requests.FPDFBookmark_GetFirstChild{Document: d.handle, Bookmark: parent})
		if err != nil || level > maxOutlineDepth {
			return
		}
		for mark := first.Bookmark; mark != nil && steps < maxEntries; steps++ {
			if entry, ok := d.entry(*mark, level); ok {
				entries = append(entries, entry)
			}
			walk(mark, level+1)
			next, err := d.FPDFBookmark_GetNextSibling(&requests.FPDFBookmark_GetNextSibling{Document: d.handle, Bookmark: *mark})
			if err != nil {
				return
			}
			mark = next.Bookmark
		}
	}
	walk(nil, 1)
	return entries
}

func (d *document) entry(mark references.FPDF_BOOKMARK, level int) (entry layout.Entry, ok bool) {
	title, err := d.FPDFBookmark_GetTitle(&requests.FPDFBookmark_GetTitle{Bookmark: mark})
	if err != nil {
		return entry, false
	}
	dest, err := d.FPDFBookmark_GetDest(&requests.FPDFBookmark_GetDest{Document: d.handle, Bookmark: mark})
	if err != nil || dest.Dest == nil {
		return entry, false
	}
	page, err := d.FPDFDest_GetDestPageIndex(&requests.FPDFDest_GetDestPageIndex{Document: d.handle, Dest: *dest.Dest})
	if err != nil {
		return entry, false
	}
	return layout.Entry{Title: title.Title, Level: level, Page: page.Index}, true
}
