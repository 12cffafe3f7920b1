package pdf

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/internal/cachedir"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/internal/wasmcache"
	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

var plain, withOCR = Module().Loaders[0], OCRModule().Loaders[0]

func TestPagesOutlineMarginsAndHyphens(t *testing.T) {
	page := func(n int, body string) string {
		return lines(9, 50, 810, "Annual report") + body + lines(9, 280, 30, fmt.Sprint("Page ", n))
	}
	const outline = "/Outlines<</First 5 0 R>>>> endobj\n5 0 obj <</Title(Costs)/Dest[20 0 R/Fit]"
	first := lines(20, 50, 750, "The year") + lines(10, 50, 700,
		"An inter-", "national team wrote a self-",
		"made and self-made tool for pre-", "and post-war maps of the Medi-")
	second := lines(10, 50, 750, "terranean sea.") + lines(14, 50, 700, "2 Costs") + lines(10, 50, 670, "They rose.")
	fourth := lines(10, 50, 750, "They fell again.")
	file := pdfOf(outline, "", page(1, first), page(2, second), page(3, ""), page(4, fourth))
	const want = "The year\n\nAn international\nteam wrote a self-made\nand self-made tool for pre-\n" +
		"and post-war maps of the Mediterranean\n\nsea.\n\n# 2 Costs\n\nThey rose.\n\nThey fell again."

	d := loadtest.Want(t, plain, "a.pdf", file, want)
	loadtest.Cited(t, d, "rose", sdk.Mark{Page: 2})
	loadtest.Cited(t, d, "fell", sdk.Mark{Page: 4})
	if d.Title != "The year" {
		t.Error(d.Title)
	}
}

func TestTitleIsNotMadeUpOrASection(t *testing.T) {
	for _, c := range []struct{ claimed, largest, want string }{
		{"Tides", "The sea", "Tides"},
		{"Microsoft Word - Draft", "The sea", "The sea"},
		{"tides.xlsx", "The sea", "The sea"},
		{"Folie 1", "1 Introduction", ""},
	} {
		page := lines(20, 50, 750, c.largest) + lines(10, 50, 700, "The water rises twice a day, and falls as often.")
		// The information is an object of its own, which follows the catalog.
		information := ">> endobj\n5 0 obj <</Title(" + c.claimed + ")"
		d, err := loadtest.Try(t, plain, "a.pdf", pdfOf(information, "/Info 5 0 R", page))
		if err != nil || d.Title != c.want {
			t.Errorf("%q: got %q, %v; want %q", c.claimed, d.Title, err, c.want)
		}
	}
}

func TestColumnsAreReadDownAndTablesAcross(t *testing.T) {
	left := []string{
		"The left column starts here and", "then it goes on for a good while",
		"until it has said all that it can", "and comes at long last to an end.",
	}
	right := []string{
		"The right column starts later on", "and says some other things, too,",
		"which follow the first in order,", "however the program drew them.",
	}
	across := func(left, right []string) (content string) {
		for i := range left {
			content += lines(10, 50, 750-13*i, left[i]) + lines(10, 300, 750-13*i, right[i])
		}
		return content
	}
	rightFirst := lines(10, 300, 750, right...) + lines(10, 50, 750, left...)
	want := strings.Join(left, "\n") + "\n\n" + strings.Join(right, "\n")
	for _, content := range []string{across(left, right), rightFirst} {
		loadtest.Want(t, plain, "a.pdf", pdfOf("", "", content), want)
	}
	costs := []string{"Cost of all goods sold", "Rent of all the offices", "Wages of all the staff"}
	changes := []string{"Up by four per cent", "Down by one per cent", "Up by nine per cent"}
	wantParts(t, pdfOf("", "", across(costs, changes)), "| Rent of all the offices | Down by one per cent |")
}

// scan returns a page that is only a picture of some words.
func scan(t *testing.T, words string) string {
	d, err := open([]byte(pdfOf("", "", lines(16, 50, 700, words))))
	testenv.Must(t, err)
	defer d.close()
	grey, err := d.draw(0, 1400)
	testenv.Must(t, err)
	const inlineImage = "595 0 0 842 0 0 cm BI /W %d /H %d /BPC 8 /CS /G /F /AHx ID %x> EI"
	return fmt.Sprintf(inlineImage, grey.Rect.Dx(), grey.Rect.Dy(), grey.Pix)
}

func TestScans(t *testing.T) {
	const words = "The invoice was paid in March"
	scanned := scan(t, words)
	if e := loadtest.Refused(t, plain, "a.pdf", pdfOf("", "", scanned), sdk.NoText); e.IncompletePages != 1 {
		t.Errorf("%+v", e)
	}
	mixed := pdfOf("", "", lines(10, 50, 700, "Typed"), scanned)
	d := loadtest.Want(t, plain, "a.pdf", mixed, "Typed")
	if len(d.Warnings) != 1 || !strings.Contains(d.Warnings[0], "(2)") {
		t.Error(d.Warnings)
	}
	if _, err := exec.LookPath("tesseract"); err != nil {
		testenv.Lacks(t, "tesseract is not installed")
	}
	loadtest.Cited(t, loadtest.Want(t, withOCR, "a.pdf", mixed, "Typed\n\n"+words), words, sdk.Mark{Page: 2})
}

func TestRefusalsAreTrue(t *testing.T) {
	key := "<" + strings.Repeat("ab", 32) + ">"
	encryption := "/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O" + key + "/U" + key + ">>"
	loadtest.Refused(t, plain, "locked", pdfOf("", encryption, "x"), sdk.Encrypted)
	loadtest.Refused(t, plain, "cut", pdfOf("", "", "x")[:40], sdk.Damaged)
	loadtest.Refused(t, plain, "blank", pdfOf("", "", ""), sdk.NoText)
	e := loadtest.Refused(t, plain, "login page", "<!DOCTYPE html><p>Sign in", sdk.Unsupported)
	if e.LooksLike != ".html" {
		t.Errorf("%+v", e)
	}
	_, err := plain.Load(sdk.Settings{"max_pages": 1}, sdk.File{Data: []byte(pdfOf("", "", "", ""))})
	if err == nil || !strings.Contains(err.Error(), "2 pages, and the limit is 1") {
		t.Error(err)
	}
}

// wazero would run a damaged entry of its cache. Package wasmcache lists only those whose checksum it has recorded.
func TestTheCompiledCodeIsCachedWithAChecksum(t *testing.T) {
	_, err := pool()
	testenv.Must(t, err)
	root, err := cachedir.Path("pdfium")
	if err != nil {
		testenv.Lacks(t, "there is no cache folder: %v", err)
	}
	if len(wasmcache.Entries(root, []byte(cacheKey))) == 0 {
		t.Error("no entry has a checksum")
	}
}

// BenchmarkPages measures full pages of text, on one core.
func BenchmarkPages(b *testing.B) {
	const line = "The tide comes in over the flats twice a day, and goes out again as far as the eye can see."
	page := lines(10, 50, 780, slices.Repeat([]string{line}, 50)...)
	pages := slices.Repeat([]string{page}, 200)
	file := pdfOf("", "", pages...)
	for b.Loop() {
		_, err := loadtest.Try(b, plain, "a.pdf", file)
		testenv.Must(b, err)
	}
	b.ReportMetric(float64(b.N*len(pages))/b.Elapsed().Seconds(), "pages/s")
}
