package tiff

import (
	"bytes"
	"fmt"
	"image"
	"strings"

	"github.com/anole/anole/sdk"
)

// pagesObject is the number of the PDF's list of pages, which follows its catalog.
const pagesObject = 2

// rotations has the degrees by which each value of tagOrientation turns a page. Mirrored pages are left as they are.
var rotations = map[int]int{3: 180, 6: 90, 8: 270}

// pdf is a PDF that is being written.
type pdf struct {
	bytes.Buffer
	// offsets has the position of each object in the file, from number 1.
	offsets []int
	// pages has a reference to each page.
	pages []string
	// limit bounds its size, as the pages of a hostile file could all point to the same bytes.
	limit int
}

func newPDF(fileSize int) *pdf {
	p := &pdf{limit: 4*fileSize + 32<<20}
	p.WriteString("%PDF-1.4\n")
	p.add(fmt.Sprintf("<</Type/Catalog/Pages %d 0 R>>", pagesObject))
	p.offsets = append(p.offsets, 0)
	return p
}

// add writes an object, and returns a reference to it.
func (p *pdf) add(object string) string {
	p.offsets = append(p.offsets, p.Len())
	fmt.Fprintf(p, "%d 0 obj\n%s\nendobj\n", len(p.offsets), object)
	return fmt.Sprintf("%d 0 R", len(p.offsets))
}

func (p *pdf) addStream(entries string, data []byte) string {
	return p.add(fmt.Sprintf("<<%s/Length %d>>stream\n%s\nendstream", entries, len(data), data))
}

func (p *pdf) addPage(d *directory) error {
	size, err := d.size()
	if err != nil {
		return err
	}
	blocks, err := d.blocks(size)
	if err != nil {
		return err
	}
	// Blocks are placed in pixels, from the top.
	width, height := paperSize(d, size)
	var content, pictures bytes.Buffer
	fmt.Fprintf(&content, "%f 0 0 %f 0 0 cm\n", width/float64(size.X), height/float64(size.Y))
	for i, b := range blocks {
		if b.isCopy {
			b.data = d.standalone(b.data)
		}
		if p.Len()+len(b.data) > p.limit {
			return sdk.Errorf(sdk.TooLarge, "too large: the TIFF unpacks to many times its size; save it as PDF")
		}
		columns := b.bounds.Dx()
		rows := b.bounds.Dy()
		bottom := size.Y - b.bounds.Max.Y
		picture := p.addStream(fmt.Sprintf("/Subtype/Image/Width %d/Height %d%s", columns, rows, b.format), b.data)
		fmt.Fprintf(&pictures, "/B%d %s", i, picture)
		fmt.Fprintf(&content, "q %d 0 0 %d %d %d cm/B%d Do Q\n", columns, rows, b.bounds.Min.X, bottom, i)
	}
	const page = "<</Type/Page/Parent %d 0 R/MediaBox[0 0 %f %f]/Rotate %d/Contents %s/Resources<</XObject<<%s>>>>>>"
	rotation := rotations[d.number(tagOrientation, 1)]
	contents := p.addStream("", content.Bytes())
	p.pages = append(p.pages, p.add(fmt.Sprintf(page, pagesObject, width, height, rotation, contents, &pictures)))
	return nil
}

// paperSize returns the size of a page in points. Only the aspect ratio matters: a fax has pixels that are twice as
// tall as they are wide.
func paperSize(d *directory, size image.Point) (width, height float64) {
	const pointsPerPixel = 72.0 / 300
	tallness := 1.0
	across := d.number(tagXResolution, 0)
	down := d.number(tagYResolution, 0)
	if across > 0 && down > 0 {
		tallness = min(max(float64(across)/float64(down), 0.25), 4)
	}
	return float64(size.X) * pointsPerPixel, float64(size.Y) * pointsPerPixel * tallness
}

// finish writes the list of pages and the table of objects, and returns the file.
func (p *pdf) finish() []byte {
	p.offsets[pagesObject-1] = p.Len()
	fmt.Fprintf(p, "%d 0 obj\n<</Type/Pages/Count %d/Kids[%s]>>\nendobj\n",
		pagesObject, len(p.pages), strings.Join(p.pages, " "))
	table := p.Len()
	fmt.Fprintf(p, "xref\n0 %d\n0000000000 65535 f \n", len(p.offsets)+1)
	for _, offset := range p.offsets {
		fmt.Fprintf(p, "%010d 00000 n \n", offset)
	}
	fmt.Fprintf(p, "trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", len(p.offsets)+1, table)
	return p.Bytes()
}
