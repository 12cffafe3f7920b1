package pdf

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"os/exec"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/pdf/internal/layout"
	"github.com/anole/anole/sdk"
)

const (
	// scanPixels is the longer side of a page as tesseract sees it: 300 dpi for A4.
	scanPixels = 3500
	// leastConfidence, of 100, is the mean below which a page's words are a photograph's noise.
	leastConfidence = 50
)

// tesseract is given only pixels that PDFium has drawn, never the file.
type tesseract struct{ language string }

func (t *tesseract) read(d *document, index int) ([]layout.Word, error) {
	if t.language == "" || strings.Trim(t.language, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_+") != "" {
		return nil, sdk.Errorf(sdk.InvalidSettings,
			"%q is not a language of tesseract's; see tesseract --list-langs", t.language)
	}
	picture, err := d.draw(index, scanPixels)
	if err != nil {
		return nil, sdk.Errorf(sdk.Damaged, "page %d cannot be drawn: %v", index+1, err)
	}
	grey := append(fmt.Appendf(nil, "P5 %d %d 255\n", picture.Rect.Dx(), picture.Rect.Dy()), picture.Pix...)
	cmd := exec.Command("tesseract", "stdin", "stdout", "-l", t.language, "--dpi", "300", "-c", "tessedit_create_tsv=1")
	// Its threads spend more time waiting for each other than working.
	cmd.Stdin, cmd.Env = bytes.NewReader(grey), append(cmd.Environ(), "OMP_THREAD_LIMIT=1")
	table, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("tesseract failed on page %d: %s", index+1, compose.Squeeze(string(exit.Stderr)))
	} else if err != nil {
		return nil, fmt.Errorf("page %d is scanned, and tesseract cannot be run (%w); install it", index+1, err)
	}
	return wordsOf(string(table)), nil
}

// draw returns a page on white paper, with so many pixels on its longer side.
func (d *document) draw(index, pixels int) (*image.Gray, error) {
	const greyFormat, white = 1, -1
	loaded, err := d.loadPage(index)
	if err != nil {
		return nil, err
	}
	defer d.call("FPDF_ClosePage", loaded)
	width, height := d.pageSize(loaded)
	scale := float32(pixels) / max(width, height, 1)
	grey := image.NewGray(image.Rect(0, 0, max(int(width*scale), 1), max(int(height*scale), 1)))
	columns, rows := grey.Rect.Dx(), grey.Rect.Dy()
	buffer := d.allocate(len(grey.Pix))
	defer d.call("free", buffer)
	bitmap := d.call("FPDFBitmap_CreateEx", columns, rows, greyFormat, buffer, grey.Stride)
	defer d.call("FPDFBitmap_Destroy", bitmap)
	d.call("FPDFBitmap_FillRect", bitmap, 0, 0, columns, rows, white)
	d.call("FPDF_RenderPageBitmap", bitmap, loaded, 0, 0, columns, rows, 0, 0)
	copy(grey.Pix, d.view(buffer, len(grey.Pix)))
	return grey, d.err
}

// wordsOf reads tesseract's table, in which a row for a line is followed by one for each of its words.
func wordsOf(table string) (words []layout.Word) {
	const level, left, top, width, height, confidence, text = 0, 6, 7, 8, 9, 10, 11
	const lineLevel, wordLevel = "4", "5"
	word := layout.Word{Style: layout.Style{Estimated: true}}
	var sum float32
	for row := range strings.Lines(table) {
		cells := strings.Split(row, "\t")
		if len(cells) <= text {
			continue
		}
		value := func(column int) float32 {
			x, _ := strconv.ParseFloat(cells[column], 32)
			return float32(x)
		}
		points := func(column int) float32 { return value(column) * 72 / 300 }
		word.Text = strings.TrimSpace(cells[text])
		switch {
		case cells[level] == lineLevel:
			word.Size = points(height)
			word.Top = points(top)
			word.Bottom = word.Top + word.Size
			word.Baseline = word.Top + layout.Ascent*word.Size
		case cells[level] == wordLevel && word.Text != "":
			word.Left = points(left)
			word.Right = word.Left + points(width)
			words = append(words, word)
			sum += value(confidence)
		}
	}
	if sum < leastConfidence*float32(len(words)) {
		return nil
	}
	return words
}
