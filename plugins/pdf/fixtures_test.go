package pdf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

// testFonts are a plain, a bold and a symbol font, and one in which every glyph is 0.6 of its size wide. Font A has
// the accents at codes 1 to 9, and U has codes without a meaning.
const testFonts = `/F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>
/B<</Type/Font/Subtype/Type1/BaseFont/Helvetica-Bold>> /S<</Type/Font/Subtype/Type1/BaseFont/Symbol>>
/M<</Type/Font/Subtype/Type1/BaseFont/Courier>>
/A<</Type/Font/Subtype/Type1/BaseFont/Courier
  /Encoding<</Differences[1/grave/acute/cedilla/caron/hungarumlaut/ring/dotlessi/dieresis/tilde]>>>>
/U<</Type/Font/Subtype/Type0/BaseFont/Odd/Encoding/Identity-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType2
  /BaseFont/Odd/DW 500/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>]>>`

// pdfOf makes a PDF from the content streams of its pages. It has no table of objects, which PDFium rebuilds. The
// arguments catalog and trailer are added to the dictionaries of those names, and what follows a "\f" in a page is
// added to that page's dictionary. Page n is object 10n.
func pdfOf(catalog, trailer string, pages ...string) string {
	var kids, objects string
	for i, page := range pages {
		content, entries, _ := strings.Cut(page, "\f")
		n := 10 * (i + 1)
		kids += fmt.Sprintf("%d 0 R ", n)
		objects += fmt.Sprintf("%d 0 obj <</Type/Page/Parent 2 0 R/Contents %d 0 R %s>> endobj\n", n, n+1, entries)
		objects += fmt.Sprintf("%d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", n+1, len(content), content)
	}
	return fmt.Sprintf(`%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R %s>> endobj
2 0 obj <</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 595 842]/Resources<</Font<<%s>>>>>> endobj
%strailer <</Root 1 0 R %s>>`, catalog, len(pages), kids, testFonts, objects, trailer)
}

var escapeBrackets = strings.NewReplacer("(", `\(`, ")", `\)`)

func textAt(font string, size, x, y int, text string) string {
	return fmt.Sprintf("BT /%s %d Tf %d %d Td (%s) Tj ET\n", font, size, x, y, escapeBrackets.Replace(text))
}

// lines draws downwards from a point.
func lines(size, x, y int, texts ...string) (content string) {
	for i, text := range texts {
		content += textAt("F", size, x, y-i*size*13/10, text)
	}
	return content
}

func rule(x1, y1, x2, y2 int) string { return fmt.Sprintf("%d %d m %d %d l S\n", x1, y1, x2, y2) }

// rows draws a table downwards, cell by cell. A "|" parts its cells, and "\n" their lines. A column starts at its
// place, or ends there if the place is negative.
func rows(y int, places []int, texts ...string) (content string) {
	for _, row := range texts {
		height := 1
		for column, cell := range strings.Split(row, "|") {
			for i, line := range strings.Split(cell, "\n") {
				x := places[column]
				if x < 0 {
					x = -x - 6*len(line)
				}
				content += textAt("M", 10, x, y-12*i, line)
				height = max(height, i+1)
			}
		}
		y -= 12*height + 4
	}
	return content
}

// wantParts loads a file, and expects its text to have each part.
func wantParts(t *testing.T, file string, parts ...string) sdk.Document {
	t.Helper()
	d, err := loadtest.Try(t, plain, "a.pdf", file)
	for _, part := range parts {
		if err != nil || !strings.Contains(d.Text, part) {
			t.Errorf("error %v, text:\n%s\nlacks:\n%s", err, d.Text, part)
		}
	}
	return d
}

// wantPage expects the whole text of a file with one page, and no warning.
func wantPage(t *testing.T, page string, lines ...string) sdk.Document {
	t.Helper()
	d := loadtest.Want(t, plain, "a.pdf", pdfOf("", "", page), strings.Join(lines, "\n"))
	if len(d.Warnings) > 0 {
		t.Errorf("got the warnings %q", d.Warnings)
	}
	return d
}
