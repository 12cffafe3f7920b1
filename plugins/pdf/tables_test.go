package pdf

import (
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

var statementColumns = []int{50, 110, -330, -410, -490}

const statementHeader = "| Date | Details | Paid in | Paid out | Balance |\n|---|---|---|---|---|\n"

func TestSparseColumnsAndWrappedCells(t *testing.T) {
	page := rows(750, statementColumns, "Date|Details|Paid in|Paid out|Balance", "2 June|Fees|1,200.00||1,200.00",
		"5 June|Hire of the hall\nRef A17||80.00|1,120.00", "|Candles||4.50|1,115.50")
	want := statementHeader + "| 2 June | Fees | 1,200.00 | | 1,200.00 |\n" +
		"| 5 June | Hire of the hall Ref A17 | | 80.00 | 1,120.00 |\n| | Candles | | 4.50 | 1,115.50 |"
	loadtest.Blocks(t, wantPage(t, page, want), sdk.BlockTable, want)
	// A wide table is printed sideways.
	wantPage(t, "0 1 -1 0 842 0 cm "+page, want)
}

func TestColumnWithoutValuesIsKept(t *testing.T) {
	wantParts(t, pdfOf("", "", rows(750, statementColumns, "Date|Details|Paid in|Paid out|Balance",
		"2 June|Rent||90.00|10.00", "3 June|Tea||2.00|8.00")), statementHeader+"| 2 June | Rent | | 90.00 | 10.00 |")
}

func TestNamesSetLeftOverFiguresSetRight(t *testing.T) {
	page := rows(750, []int{50, 150, 250}, "Item|In|Out") +
		rows(734, []int{50, -230, -330}, "Fees|12|", "Rent||9", "Tea||2")
	wantPage(t, page, "| Item | In | Out |", "|---|---|---|", "| Fees | 12 | |", "| Rent | | 9 |", "| Tea | | 2 |")
}

func TestTableDrawnByColumn(t *testing.T) {
	page := lines(10, 50, 750, "Boat", "Puffin", "Tern", "Skua", "Gull", "Auk", "Shag", "Eider") +
		lines(10, 150, 750, "Owner", "Ash", "Birch", "Cole", "Dunn", "Eyre", "Frost", "Gale") +
		lines(10, 250, 750, "Metres", "7", "9", "", "6", "8", "5", "4")
	wantParts(t, pdfOf("", "", page), "| Boat | Owner | Metres |", "| Skua | Cole | |\n| Gull | Dunn | 6 |")
}

func TestSignsSetApartAndSpanningNames(t *testing.T) {
	page := textAt("B", 10, 238, 766, "Spring") + textAt("B", 10, 396, 766, "Autumn") +
		rows(750, []int{50, -240, -320, -400, -480}, "|2023|2024|2023|2024") + textAt("M", 10, 50, 734, "Income:") +
		rows(718, []int{50, 180, -240, 260, -320, 340, -400, 420, -480, 482}, "Sales|$|1,200|$|900|$|40|$|(75|)") +
		rows(702, []int{50, -240, -320, -400, -480}, "Grants|5|-|7|8")
	wantPage(t, page, "| | Spring 2023 | Spring 2024 | Autumn 2023 | Autumn 2024 |", "|---|---|---|---|---|",
		"| Income: | | | | |", "| Sales | $1,200 | $900 | $40 | $(75) |", "| Grants | 5 | - | 7 | 8 |")
}

func TestRuledTableWithSpans(t *testing.T) {
	page := rule(45, 762, 345, 762) + rule(145, 746, 345, 746) + rule(45, 730, 345, 730) + rule(145, 702, 345, 702) +
		rule(45, 686, 345, 686) + rule(45, 762, 45, 686) + rule(145, 762, 145, 686) + rule(245, 746, 245, 686) +
		rule(345, 762, 345, 686) + textAt("B", 10, 50, 742, "Pier") + textAt("B", 10, 230, 750, "Depth") +
		textAt("B", 10, 150, 734, "Low") + textAt("B", 10, 250, 734, "High") + textAt("F", 10, 50, 705, "North") +
		rows(718, []int{150, 250}, "Dries at\nsprings|4.5", "1.0|5.0")
	wantPage(t, page, "| Pier | Depth Low | Depth High |", "|---|---|---|", "| North | Dries at springs | 4.5 |",
		"| North | 1.0 | 5.0 |")
}

func TestTablesSideBySide(t *testing.T) {
	oneAfterTheOther := rows(750, []int{50, -180}, "Fruit|Kilos", "Apple|3", "Pear|14", "Plum|5") +
		rows(750, []int{230, -360}, "Staff|Hours", "Cook|30", "Porter|12", "Clerk|8")
	across := rows(750, []int{50, -150, 300, -400}, "Fruit|Kilos|Staff|Hours", "Apple|3|Cook|30", "Pear|14|Porter|12",
		"Plum|5|Clerk|8")
	for _, page := range []string{oneAfterTheOther, across} {
		wantPage(t, page, "| Fruit | Kilos |", "|---|---|", "| Apple | 3 |", "| Pear | 14 |", "| Plum | 5 |", "",
			"| Staff | Hours |", "|---|---|", "| Cook | 30 |", "| Porter | 12 |", "| Clerk | 8 |")
	}
}

func TestTableCarriesItsHeaderOverPages(t *testing.T) {
	first := rows(120, statementColumns, "Date|Details|Paid in|Paid out|Balance", "1 June|Fees|50.00||50.00",
		"2 June|Tea||2.00|48.00")
	second := rows(780, statementColumns, "3 June|Milk||1.00|47.00", "4 June|Rice||3.00|44.00",
		"5 June|Salt||4.00|40.00")
	third := rows(780, statementColumns, "6 June|Raffle|9.00||49.00")
	d := wantParts(t, pdfOf("", "", first, second, third),
		statementHeader+"| 3 June | Milk | | 1.00 | 47.00 |", statementHeader+"| 6 June | Raffle | 9.00 | | 49.00 |")
	loadtest.Cited(t, d, "Milk", sdk.Mark{Page: 2})

	d = wantParts(t, pdfOf("", "", first, lines(10, 50, 800, "Another account")+second), "| 3 June | Milk |")
	if strings.Count(d.Text, "Paid out") != 1 {
		t.Errorf("another table was given the header:\n%s", d.Text)
	}
}

func TestWhatLinesUpIsNotAlwaysATable(t *testing.T) {
	for name, page := range map[string]string{
		"a list":   rows(750, []int{50, 80}, "1.|Open the valve", "2.|Start the pump", "3.|Watch the gauge"),
		"notes":    rows(750, []int{50, 90}, "(a)|Before tax", "(b)|As restated", "(c)|Not audited"),
		"contents": rows(750, []int{50, 80, -500}, "1|Tides|3", "2|Winds|9", "2.1|Gales|14", "3|Charts|20"),
		"leaders":  rows(750, []int{50, -300}, "Preface . . . . .|iv", "Tides . . . . . .|3", "Winds . . . . . .|9"),
		"chapters": rows(750, []int{50, -500}, "Chapter|Page", "Tides|3", "Winds|9", "Charts|20"),
		"labels":   rows(750, []int{50, 150}, "From:|The office", "To:|All berths", "Subject:|Dredging"),
		"a graph":  rows(750, []int{50, 100, 150, 200}, "3|||y", "2||x|", "1|||", "0|1|2|3"),
	} {
		d := wantParts(t, pdfOf("", "", page), "\n")
		if strings.Contains(d.Text, "|") {
			t.Errorf("%s became a table:\n%s", name, d.Text)
		}
	}
}

func TestTableInOneColumnOfTwo(t *testing.T) {
	prose := []string{
		"The harbour was built in the last", "years of the old century, when the", "herring were still plentiful and",
		"the railway had only just arrived", "in the town. It has two basins, of", "which the inner one dries at low",
		"water and is used by small boats", "only, and by the harbour's launch.",
	}
	table := rows(750, []int{320, -480}, "Basin|Berths", "Inner|40", "Outer|25", "Quay|6", "Buoys|12", "Slip|2")
	wantParts(t, pdfOf("", "", lines(10, 50, 750, prose...)+table),
		strings.Join(prose, "\n")+"\n\n| Basin | Berths |\n|---|---|\n| Inner | 40 |")
}
