package pdf

import (
	"os"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/plugins/tiff"
	"github.com/anole/anole/sdk"
)

func fixture(t *testing.T, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	testenv.Must(t, err)
	return string(data)
}

// converted returns the PDF that the TIFF loader makes of a fixture.
func converted(t *testing.T, name string) string {
	docs, err := tiff.Loader().Load(nil, sdk.File{Data: []byte(fixture(t, name))})
	testenv.Must(t, err)
	return string(docs[0].Part.Data)
}

// The fixture has one picture, whose upper left quarter is black, in ten of libtiff's compressions and layouts.
func TestEveryCodingOfTIFFIsDrawnAlike(t *testing.T) {
	d, err := open([]byte(converted(t, "codings.tif")))
	testenv.Must(t, err)
	defer d.close()
	if d.pages != 10 {
		t.Fatalf("it has %d pages", d.pages)
	}
	for index := range d.pages {
		grey, err := d.draw(index, 128)
		testenv.Must(t, err)
		for y := 4; y < 96; y += 8 {
			for x := 4; x < 128; x += 8 {
				isDark := grey.GrayAt(x, y).Y < 128
				if isDark != (x < 64 && y < 48) {
					t.Fatalf("page %d is wrong at %d, %d", index+1, x, y)
				}
			}
		}
	}
}

func TestBrokenTIFFsGetAReason(t *testing.T) {
	whole := fixture(t, "fax.tif")
	for _, length := range []int{0, 5, 100, len(whole) / 2, len(whole) - 40} {
		loadtest.Refused(t, tiff.Loader(), "cut.tif", whole[:length], sdk.Damaged)
	}
	loadtest.Refused(t, tiff.Loader(), "locked.tif", "Salted__\x01\x02", sdk.Encrypted)
	loadtest.Refused(t, tiff.Loader(), "big.tif", "II+\x00\x08\x00\x00\x00", sdk.Unsupported)
	if e := loadtest.Refused(t, tiff.Loader(), "a.tif", pdfOf("", "", ""), sdk.Binary); e.LooksLike != ".pdf" {
		t.Errorf("%+v", e)
	}
	if e := loadtest.Refused(t, plain, "a.pdf", whole, sdk.Binary); e.LooksLike != ".tif" {
		t.Errorf("%+v", e)
	}

	// No damaged byte may crash the loader. What it lets through is PDFium's to refuse.
	codings := []byte(fixture(t, "codings.tif"))
	for at := len(codings) - 1500; at < len(codings); at += 3 {
		codings[at] ^= 0xff
		docs, err := tiff.Loader().Load(nil, sdk.File{Data: codings})
		if err == nil && len(docs) != 1 {
			t.Fatalf("byte %d gives neither a document nor an error", at)
		}
		codings[at] ^= 0xff
	}
}

// The fixture has a French page that is upside down, and a Chinese one.
func TestLanguageAndRotationAreFound(t *testing.T) {
	testenv.Tesseract(t, "eng", "fra", "deu", "chi_sim", "osd")
	d, err := loadtest.Try(t, withOCR, "fax.pdf", converted(t, "fax.tif"))
	testenv.Must(t, err)
	loadtest.Cited(t, d, "Le garçon a reçu la facture à Noël", sdk.Mark{Page: 1})
	loadtest.Cited(t, d, "办公室收到了签署的合同", sdk.Mark{Page: 2})
}

func TestTextOfLowConfidenceIsDropped(t *testing.T) {
	testenv.Tesseract(t, "eng")
	d, err := loadtest.Try(t, withOCR, "fax.pdf", converted(t, "fax.tif"))
	testenv.Must(t, err)
	if !strings.HasSuffix(d.Text, "court.\n") || d.IncompletePages != 2 {
		t.Errorf("%d pages are incomplete, and the text is %q", d.IncompletePages, d.Text)
	}
	if len(d.Warnings) != 1 || !strings.Contains(d.Warnings[0], "low confidence, and left out (2)") {
		t.Error(d.Warnings)
	}
}

// The fixture has three short lines, in which tesseract finds columns that run through the syllables.
func TestAFewLinesOfKoreanStayWhole(t *testing.T) {
	testenv.Tesseract(t, "eng", "kor")
	d, err := loadtest.Try(t, withOCR, "korean.pdf", converted(t, "korean.tif"))
	testenv.Must(t, err)
	loadtest.Cited(t, d, "세입자는 매월 첫째 주에 월세를 내야 합니다.", sdk.Mark{Page: 1})
}
