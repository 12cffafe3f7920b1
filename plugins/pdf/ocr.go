package pdf

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"os/exec"
	"strconv"
	"strings"

	"github.com/klippa-app/go-pdfium/requests"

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
		return nil, sdk.Errorf(sdk.InvalidSettings, "%q is not a language of tesseract's; see tesseract --list-langs", t.language)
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
		return nil, fmt.Errorf("tesseract failed on page %d: %s", index+1, bytes.Join(bytes.Fields(exit.Stderr), []byte(" ")))
	} else if err != nil {
		return nil, fmt.Errorf("page %d is scanned, and tesseract cannot be run (%w); install it", index+1, err)
	}
	return wordsOf(string(table)), nil
}

// draw returns a page on white paper, with so many pixels on its longer side.
func (d *document) draw(index, pixels int) (*image.Gray, error) {
	drawn, err := d.RenderPageInPixels(&requests.RenderPageInPixels{Page: d.page(index), Width: pixels, Height: pixels})
	if err != nil {
		return nil, err
	}
	defer drawn.Cleanup()
	paper := image.NewRGBA(drawn.Result.RenderedImage.Bounds())
	draw.Draw(paper, paper.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(paper, paper.Rect, drawn.Result.RenderedImage, image.Point{}, draw.Over)
	grey := image.NewGray(paper.Rect)
	for i := range grey.Pix {
		p := paper.Pix[4*i:]
		grey.Pix[i] = byte((int(p[0]) + int(p[1]) + int(p[2])) / 3)
	}
	return grey, nil
}

// wordsOf reads tesseract's table, in which a row for a line is followed by one for each of its words.
func wordsOf(table string) (words []layout.Word) {
	const level, left, top, width, height, confidence, text = 0, 6, 7, 8, 9, 10, 11
	var line layout.Word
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
		if line.Text = strings.TrimSpace(cells[text]); cells[level] == "4" {
			line.Top, line.Bottom, line.NewLine = points(top), points(top)+points(height), true
		} else if cells[level] == "5" && line.Text != "" {
			line.Left, line.Right = points(left), points(left)+points(width)
			words, sum, line.NewLine = append(words, line), sum+value(confidence), false
		}
	}
	if sum < leastConfidence*float32(len(words)) {
		return nil
	}
	return words
}
