package pdf

import (
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

func TestHeadingsFromSizeAndWeight(t *testing.T) {
	body := func(y int) string {
		return lines(10, 50, y, "The tide comes in over the flats twice a day, and",
			"goes out again as far as one can see.")
	}
	page := textAt("F", 20, 50, 780, "Harbour guide") + textAt("B", 14, 50, 740, "Tides") + body(720) +
		textAt("B", 10, 50, 680, "Spring tides") + body(660) + textAt("B", 14, 50, 620, "Berths") +
		lines(10, 50, 600, "Boats that stay for the night must") + textAt("B", 10, 50, 587, "Never Block The Ferry") +
		lines(10, 50, 574, "or the lifeboat.") + textAt("B", 10, 50, 540, "Figure 2: The quay") + body(520)
	loadtest.Blocks(t, wantParts(t, pdfOf("", "", page)), sdk.BlockHeading,
		"#Harbour guide", "##Tides", "###Spring tides", "##Berths")
}

func TestSuperscriptsAndSubscripts(t *testing.T) {
	const inline = `BT /F 10 Tf 50 750 Td (10) Tj /F 7 Tf 4 Ts (6) Tj /F 10 Tf 0 Ts ( litres of H) Tj
		/F 7 Tf -2 Ts (2) Tj /F 10 Tf 0 Ts (O, or e) Tj /F 7 Tf 4 Ts (ix) Tj 0 Ts ET `
	wantPage(t, inline, "10⁶ litres of H₂O, or e^(ix)")
	// The marks are drawn last.
	wantPage(t, textAt("M", 10, 50, 750, "Pay 45")+textAt("M", 10, 96, 750, "now")+textAt("M", 10, 54, 738, "In cash")+
		textAt("M", 7, 86, 754, "2")+textAt("M", 7, 49, 742, "2"), "Pay 45² now", "²In cash")
}

func TestOnlyALineThroughTextStrikesItOut(t *testing.T) {
	text := textAt("M", 10, 50, 750, "Give four weeks notice")
	wantPage(t, text+rule(80, 753, 140, 753), "Give ~~four weeks~~ notice")
	wantPage(t, text+"80 752.5 24 0.6 re f", "Give ~~four~~ weeks notice")
	wantPage(t, text+"\f/Annots[<</Subtype/StrikeOut/Rect[80 747 104 759]/QuadPoints[80 759 104 759 80 747 104 747]>>]",
		"Give ~~four~~ weeks notice")
	for _, other := range []string{rule(80, 748, 140, 748), rule(20, 753, 560, 753), "80 747 60 12 re f"} {
		wantPage(t, other+"\n"+text, "Give four weeks notice")
	}
}

func TestAccentsThatAreDrawnApart(t *testing.T) {
	// Each accent is drawn, and then its letter in the same place.
	const accented = `BT /A 10 Tf 50 750 Td [(tr\001) 600 (es \002) 600 (et\002) 600 (e gar\003) 600 (con \004) 600
		(Cech Erd\005) 600 (os \006) 600 (Ar na\010) 600 (\007f a\011) 600 (no c) 600 (\003a \001ls\001)] TJ ET`
	wantPage(t, accented, "très été garçon Čech Erdős År naïf año ça `ls`")
}

func TestSymbolsAndFractions(t *testing.T) {
	wantPage(t, textAt("M", 10, 50, 750, "25")+textAt("S", 10, 62, 750, `\261`)+textAt("M", 10, 68, 750, "2")+
		textAt("S", 10, 80, 750, "W"), "25±2 Ω")
	fraction := textAt("M", 10, 50, 750, "y =") + textAt("M", 10, 74, 757, "a + b") + rule(74, 753, 104, 753) +
		textAt("M", 10, 86, 743, "2")
	wantPage(t, fraction, "y = (a + b)/2")
}

func TestSignsThatLibreOfficeDrawsInItsOwnFont(t *testing.T) {
	// The last is the tick of Wingdings, which must not become the part of a brace that Symbol has there.
	for code, want := range map[rune]rune{0xf0b1: '±', 0xf06d: 'μ', 0xf0a3: '≤', 'a': 'a', 0xf0fc: 0xf0fc} {
		got := font{name: "OpenSymbol", isOpenSymbol: true}.character(code, false)
		if got != want {
			t.Errorf("%U gave %q, not %q", code, got, want)
		}
	}
}

func TestHyphenOfAPrefixIsKept(t *testing.T) {
	wantPage(t, lines(10, 50, 750, "A guide to self-", "publishing for the self-", "ish."),
		"A guide to self-publishing", "for the selfish.")
}

func TestFormValuesStandBesideTheirLabels(t *testing.T) {
	page := lines(10, 50, 750, "Boat") + lines(10, 50, 720, "First name") + lines(10, 250, 720, "Surname") +
		lines(10, 70, 670, "Power") + lines(10, 170, 670, "Water") + lines(10, 50, 640, "Basin:") +
		lines(10, 70, 610, "Card") + lines(10, 170, 610, "Cash") + lines(10, 50, 580, "PIN") +
		"\f/Annots[3 0 R 4 0 R 5 0 R 6 0 R 7 0 R 8 0 R 31 0 R 32 0 R 33 0 R 34 0 R]"
	const widget = " 0 obj <</Type/Annot/Subtype/Widget"
	form := "/AcroForm<</Fields[3 0 R 4 0 R 5 0 R 6 0 R 7 0 R 8 0 R 30 0 R 33 0 R]>>" + strings.Join([]string{
		"", "3" + widget + "/FT/Tx/T(a)/V(Puffin)/Rect[120 745 300 761]",
		"4" + widget + "/FT/Tx/T(b)/V<FEFF00C500730061>/Rect[50 700 200 716]",
		"5" + widget + "/FT/Tx/T(c)/V(Lind)/Rect[250 700 400 716]",
		"6" + widget + "/FT/Btn/T(d)/V/Yes/AS/Yes/Rect[52 668 64 680]",
		"7" + widget + "/FT/Btn/T(e)/AS/Off/Rect[152 668 164 680]",
		"8" + widget + "/FT/Ch/Ff 131072/T(f)/V(o)/Opt[[(i)(Inner)][(o)(Outer)]]/Rect[120 635 300 651]",
		"30 0 obj <</FT/Btn/Ff 32768/T(g)/V/Cash/Kids[31 0 R 32 0 R]",
		"31" + widget + "/Parent 30 0 R/AS/Off/Rect[52 608 64 620]",
		"32" + widget + "/Parent 30 0 R/AS/Cash/Rect[152 608 164 620]",
		"33" + widget + "/FT/Tx/Ff 8192/T(h)/V(4711)/Rect[120 575 300 591]",
		"34" + widget + "/FT/Tx/T(i)/TU(Office code)/V(K9)/Rect[400 300 500 316]",
	}, ">> endobj\n")
	d := wantParts(t, pdfOf(form, "", page), "Boat: Puffin", "First name: Åsa Surname: Lind", "☒ Power ☐ Water",
		"Basin: Outer", "☐ Card ☒ Cash", "Office code: K9")
	if strings.Contains(d.Text, "4711") {
		t.Error("a password was read")
	}
}

func TestCommentsAndLinks(t *testing.T) {
	page := textAt("M", 10, 50, 750, "Give two months notice") + textAt("M", 10, 50, 738, "in writing.") +
		textAt("M", 10, 50, 726, "See the rules.") + textAt("M", 10, 50, 600, "Signed") + `
		` + "\f" + `/Annots[<</Subtype/FreeText/Contents(Void)/Rect[200 595 300 610]>>
		<</Subtype/Highlight/T(Clerk)/Contents(Too long)/Rect[80 747 140 759]
			/QuadPoints[80 759 140 759 80 747 140 747]>>
		<</Subtype/Popup/Contents(Too long)/Rect[400 700 500 760]>> <</Subtype/Highlight/Rect[50 735 62 747]>>
		<</Subtype/Text/F 2/Contents(Hidden)/Rect[400 700 420 720]>>
		<</Subtype/Link/Rect[74 723 134 735]/A<</S/URI/URI(https://example.org/rules)>>>>]`
	d := wantPage(t, page, "Give two months notice", "in writing.", "See the rules.", "",
		`Comment by Clerk on "two months": Too long`, "", "Signed", "", "Comment: Void")
	want := sdk.Link{Kind: sdk.LinkURL, Target: "https://example.org/rules", Text: "the rules."}
	if len(d.Links) != 1 || d.Links[0] != want {
		t.Errorf("got the links %+v", d.Links)
	}
}

func TestWhatIsNotReadIsNamed(t *testing.T) {
	text := lines(10, 50, 750, "The tide comes in twice a day.")
	const codes = "BT /U 10 Tf 50 700 Td <0037004B004800030057004C00470048000300460052005000480056004C0051> Tj ET"
	const attached = "/Names<</EmbeddedFiles<</Names[(a)<</Type/Filespec/F(tides.csv)>>]>>>>"
	const pinned = "\f/Annots[<</Subtype/FileAttachment/FS(chart.png)>>]"
	lostPage := strings.Replace(pdfOf("", "", text, text), "20 0 obj", "29 0 obj", 1)
	for says, file := range map[string]string{
		"attached files are not read (tides.csv)": pdfOf(attached, "", text),
		"attached files are not read (chart.png)": pdfOf("", "", text+pinned),
		"XFA form": pdfOf("/AcroForm<</Fields[]/XFA[]>>", "", text),
		"Unicode mapping, which was left out (2)": pdfOf("", "", text, text+codes),
		"video": pdfOf("", "", text+"\f/Annots[<</Subtype/Movie>>]"),
		"pages are damaged, and were left out (2)": lostPage,
	} {
		d := wantParts(t, file, "The tide")
		if len(d.Warnings) != 1 || !strings.Contains(d.Warnings[0], says) || strings.Contains(d.Text, "7KH") {
			t.Errorf("want %q, got %q and the text %q", says, d.Warnings, d.Text)
		}
	}
	refusal := loadtest.Refused(t, plain, "a.pdf", pdfOf("", "", codes), sdk.NoText)
	if !strings.Contains(refusal.Message, "fonts") {
		t.Error(refusal.Message)
	}
}

func TestDate(t *testing.T) {
	for entries, want := range map[string]any{
		"/CreationDate(D:20240301120000+01'00')/ModDate(D:20250101)": "2024-03-01",
		"/CreationDate(D:19700101000000Z)/ModDate(D:20250102)":       "2025-01-02",
		"/CreationDate(soon)": nil,
	} {
		d := wantParts(t, pdfOf(">> endobj\n5 0 obj <<"+entries, "/Info 5 0 R", lines(10, 50, 750, "Tides")))
		if d.Metadata["date"] != want {
			t.Errorf("%s: got %v, want %v", entries, d.Metadata["date"], want)
		}
	}
}
