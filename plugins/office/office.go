// Package office has the stock loaders for zipped documents: Word, PowerPoint, Excel, OpenDocument and EPUB. Both
// loaders tell all these formats apart by their content, so a misnamed file is still read.
//
// Begin with load. From there word.go, slides.go and workbook.go read Office Open XML, opendocument.go reads ODT, ODS
// and ODP, and epub.go reads books. A "part" is a file within the archive.
package office

import (
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/pack"
	"github.com/anole/anole/plugins/internal/sniff"
	"github.com/anole/anole/sdk"
)

// Loaders returns the "office" and "epub" loaders.
func Loaders() []sdk.Loader {
	// The deadline is long because a file of a few megabytes can unpack to a hundred, which the host cannot know.
	const seconds = 300
	return []sdk.Loader{{
		Info: sdk.Info{Name: "office", Version: "3", Description: "Word, PowerPoint, Excel and OpenDocument."},
		Match: strings.Fields(`*.docx *.docm *.dotx *.pptx *.pptm *.ppsx *.potx *.xlsx *.xlsm *.xltx
			*.odt *.ott *.ods *.ots *.odp *.otp *.odg *.fodt *.fods *.fodp`),
		Seconds: seconds, Load: load,
	}, {
		Info:    sdk.Info{Name: "epub", Version: "3", Description: "E-books, in the order of their chapters."},
		Match:   []string{"*.epub"},
		Seconds: seconds, Load: load,
	}}
}

// file is an archive that is being read, and the document that is made of it.
type file struct {
	*pack.Archive
	*compose.Writer
	// fileName may hold the document's date.
	fileName string
}

func load(_ sdk.Settings, in sdk.File) ([]sdk.Document, error) {
	f := file{Archive: new(pack.Archive), Writer: new(compose.Writer), fileName: in.Name}
	if isFlatOpenDocument(in.Data) {
		f.flatOpenDocument(in.Data)
		return f.finish()
	}
	if isXML2003(in.Data) {
		f.xml2003(in.Data)
		return f.finish()
	}
	// If the file turns out to be plain text, the error suggests this extension for it.
	ifText := ".txt"
	if strings.HasPrefix(strings.ToLower(path.Ext(in.Name)), ".xl") {
		ifText = ".csv"
	}
	var err error
	f.Archive, err = pack.Open(in.Data, ifText)
	if err != nil {
		return nil, err
	}
	switch {
	case f.Has("META-INF/container.xml"):
		f.book()
	case f.Has("content.xml"):
		f.openDocument()
	default:
		f.openXML()
	}
	return f.finish()
}

func (f file) finish() ([]sdk.Document, error) {
	if f.Err != nil {
		return nil, f.Err
	}
	if len(f.Warnings) > 0 {
		return f.Finish("the document has no text that can be read: " + f.Warnings[0])
	}
	return f.Finish("the document has no text; it may be empty, or hold only pictures")
}

// refuse makes the whole file fail, unless an earlier error already has.
func (f file) refuse(code sdk.Code, message string) {
	if f.Err == nil {
		f.Err = sdk.Errorf(code, "%s", message)
	}
}

// openXML reads an Office Open XML file. The root element of its main part tells which kind it is.
func (f file) openXML() {
	root := f.part("")
	main := root.mainPart()
	if main == "" && !f.Has("[Content_Types].xml") && f.Err == nil {
		f.Err = sniff.Misnamed(sdk.Unsupported, "a ZIP archive", ".zip", "an Office document")
		return
	}
	if main == "" || strings.HasSuffix(main, ".bin") {
		f.refuse(sdk.Unsupported, "the file is a ZIP archive, but not of a kind that can be read; "+
			"unpack it, or save it as DOCX, XLSX or PPTX")
		return
	}

	properties := f.XML(root.target("core-properties"))
	f.properties(properties)
	f.date(properties.Find("modified").Content(), main)

	f.Need(main)
	p := f.part(main)
	if p.readWord(new(deferred), 0) {
		f.ContentType = "docx"
		return
	}
	tree := f.XML(main)
	switch {
	case tree.Child("presentation") != nil:
		p.slides(tree)
	case tree.Child("workbook") != nil:
		p.workbook(tree)
	default:
		f.refuse(sdk.Unsupported, "the file is not a document, a presentation or a workbook; save it as PDF")
	}
}

// number returns 0 for what is not a whole number.
func number(s string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(s))
	return n
}

// decimal returns 0 for what is not a finite number.
func decimal(s string) float64 {
	x, err := strconv.ParseFloat(strings.TrimSpace(s), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return x
}
