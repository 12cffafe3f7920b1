package grid

import (
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/sdk"
)

// The tests draw a table with commas between its cells. A "<" goes on with the cell to its left, and a "^" with
// the one above. A row that starts with "!" is declared to be a header.

func eachCell(row string, take func(first, last int, text string)) {
	cells := strings.Split(row, ",")
	for first, text := range cells {
		last := first
		for last+1 < len(cells) && cells[last+1] == "<" {
			last++
		}
		if text != "<" {
			take(first, last, text)
		}
	}
}

func finish(t *testing.T, w *compose.Writer) sdk.Document {
	t.Helper()
	docs, err := w.Finish("empty")
	if err != nil {
		t.Fatal(err)
	}
	docs[0].Text = strings.TrimSpace(docs[0].Text)
	return docs[0]
}

func sheetOf(t *testing.T, drawing string) sdk.Document {
	t.Helper()
	w := new(compose.Writer)
	sheet := NewSheet(w)
	for i, line := range strings.Split(drawing, "\n") {
		row := Row{Mark: sdk.Mark{Row: i + 1}}
		eachCell(line, row.Add)
		sheet.Write(row)
	}
	sheet.Close()
	return finish(t, w)
}

func tableOf(t *testing.T, drawing string) sdk.Document {
	t.Helper()
	var table Table
	for line := range strings.SplitSeq(drawing, "\n") {
		table.AddRow(strings.HasPrefix(line, "!"))
		eachCell(strings.TrimPrefix(line, "!"), func(first, last int, text string) {
			if text == "^" {
				table.ExtendCell(last - first + 1)
			} else {
				table.AddCell(text, last-first+1, 1)
			}
		})
	}
	w := new(compose.Writer)
	table.Write(w)
	return finish(t, w)
}

func TestSheetsNameEachValue(t *testing.T) {
	const quarters = "Shop: Mill | Tea Q1: 1 | Tea Q2: 2 | Jam Q1: 3 | Jam Q2: 4"
	for name, c := range map[string]struct{ drawing, lastLine string }{
		"groups with spans":    {"Shop,Tea,<,Jam,<\nShop,Q1,Q2,Q1,Q2\nMill,1,2,3,4", quarters},
		"groups without spans": {"Shop,Tea,,Jam,\n,Q1,Q2,Q1,Q2\nMill,1,2,3,4", quarters},
		"groups with no stub":  {",Tea,,Jam,\nShop,Q1,Q2,Q1,Q2\nMill,1,2,3,4", quarters},
		"groups repeated":      {"Shop,Tea,Tea,Jam,Jam\n,Q1,Q2,Q1,Q2\nMill,1,2,3,4", quarters},
		"groups below a title": {"Sales,<,<,<,<\nShop,Tea,<,Jam,<\n,Q1,Q2,Q1,Q2\nMill,1,2,3,4", quarters},
		"three header rows": {
			",2024,<,<,<\n,Tea,<,Jam,<\nShop,Q1,Q2,Q1,Q2\nMill,1,2,3,4",
			"Shop: Mill | 2024 Tea Q1: 1 | 2024 Tea Q2: 2 | 2024 Jam Q1: 3 | 2024 Jam Q2: 4",
		},
		"groups above words": {
			"Day,Early,,Late,\n,Who,Where,Who,Where\nMon,cook,bar,host,door",
			"Day: Mon | Early Who: cook | Early Where: bar | Late Who: host | Late Where: door",
		},
		"units":              {"Part,Mass\n,(kg)\nAxle,3", "Part: Axle | Mass (kg): 3"},
		"a fact above":       {"Branch,North\nDay,Item,Sum\nMon,Tea,3", "Day: Mon | Item: Tea | Sum: 3"},
		"an empty corner":    {",kind,port\nalpha,web,default\nbeta,mail,25", "beta | kind: mail | port: 25"},
		"dates as names":     {"Shop,2024-01-31,2024-02-29\nMill,5,6", "Shop: Mill | 2024-01-31: 5 | 2024-02-29: 6"},
		"dates as values":    {"rent,2024-01-31\nfees,2024-02-29", "fees | 2024-02-29"},
		"a value that spans": {"Hour,Mon,Tue\nNine,Art,Gym\nNoon,Lunch,<", "Hour: Noon | Mon, Tue: Lunch"},
		"a label that spans": {"Item,Bin,Sum\nTea,A,3\nTotal,<,3", "Total | Sum: 3"},
		"a gap for the eye":  {"Shop,Q1,,Q2,Q3\nMill,1,,2,3\nDock,4,,5,6", "Shop: Dock | Q1: 4 | Q2: 5 | Q3: 6"},
		"a note beside":      {"Item,Sum\nTea,3\nJam,4,,check", "Item: Jam | Sum: 4 | check"},
		"one column":         {"Read me\nFill in each sheet.\nThen save.", "Then save."},
		"a form":             {"Name:,Al\nPhone:,home,work\nTown:,Leeds", "Town: | Leeds"},
		"a form of pairs":    {"No:,A7,For:,Acme\nDay:,Mon,Terms:,net", "Day: | Mon | Terms: | net"},
		"a table in a form":  {"No:,A7\nFor:,Acme\nItem,Sum\nTea,3", "Item: Tea | Sum: 3"},
		"steps as names":     {"Size,10,20,30\nS,,2,7", "Size: S | 20: 2 | 30: 7"},
		"steps as values":    {"S,1,2,3\nM,4,5,6", "M | 4 | 5 | 6"},
		"ranges as names":    {"Town,0-14,15+\nYork,10,20", "Town: York | 0-14: 10 | 15+: 20"},
		"times as names":     {"Room,09:00,10:00\nA,Art,\nB,,Gym", "Room: B | 10:00: Gym"},
		"dates above a note": {"Item,2024-12-31\nTea,3\nJam,4\nOwn figures", "Item: Own figures"},
		"a total by groups":  {",Tea,,Jam,\nShop,Q1,Q2,Q1,Q2,All\nMill,,,,4,4", "Shop: Mill | Jam Q2: 4 | All: 4"},
		"other years below": {
			"Town,2020,2021\nYork,5,6\n\nPort,2022,2023\nHull,7,8", "Port: Hull | 2022: 7 | 2023: 8",
		},
		"the same corner":    {"Name,Role\nAl,Cook\n\nName,Town\nBo,York", "Name: Bo | Town: York"},
		"a word after a gap": {"Name,Score\nAl,10\n\nBo,absent\nCy,30", "Name: Cy | Score: 30"},
		"a fact that spans":  {"Branch:,North,<\nDay,Item,Sum\nMon,Tea,3", "Day: Mon | Item: Tea | Sum: 3"},
		"words below a span": {
			"Item,Kind,<,Sum\nTea,green,loose,ask\nJam,red,jar,4", "Item: Jam | Kind: red | Kind: jar | Sum: 4",
		},
		"a data sheet": {"Power\n1.1,Earthing,,type,solid\n1.2,Site,,kind,indoor", "1.2 | Site | kind | indoor"},
		"a column of colons": {
			"1.1,Voltage,,kV,:,high\n1.2,Spare\n1.3,Rate,,Hz,:,low", "1.3 | Rate | Hz | : | low",
		},
		"a record below a span": {
			"Name,Contact,<\nAl,mail,Leeds\nBo,post,York", "Name: Bo | Contact: post | Contact: York",
		},
		"three header rows without spans": {
			",2023,,,,2024\n,Tea,,Jam,,Tea,,Jam\nShop,Q1,Q2,Q1,Q2,Q1,Q2,Q1,Q2\nMill,1,,,4,,6,,8",
			"Shop: Mill | 2023 Tea Q1: 1 | 2023 Jam Q2: 4 | 2024 Tea Q2: 6 | 2024 Jam Q2: 8",
		},
		"a long preface": {strings.Repeat("Note\n", 30) + "Item,Sum\nTea,3", "Item: Tea | Sum: 3"},
	} {
		text := sheetOf(t, c.drawing).Text
		got := text[strings.LastIndexByte(text, '\n')+1:]
		if got != c.lastLine {
			t.Errorf("%s: the last line should be %q:\n%s", name, c.lastLine, text)
		}
	}
}

func TestTablesSideBySideAreWrittenInTurn(t *testing.T) {
	const cooks, pans = "Cook | Day\nCook: A | Day: Mon\nCook: B | Day: Tue", "Pan | Size\nPan: Wok | Size: 30"
	for name, c := range map[string]struct{ drawing, want string }{
		"level":       {"Cook,Day,,Pan,Size\nA,Mon,,Wok,30\nB,Tue", cooks + "\n\n" + pans},
		"right lower": {"Cook,Day\nA,Mon,,,Pan,Size\nB,Tue,,,Wok,30", cooks + "\n\n" + pans},
		"left lower":  {",,,Cook,Day\nPan,Size,,A,Mon\nWok,30,,B,Tue", cooks + "\n\n" + pans},
		"amounts that start lower": {
			"Cook,Age\nA,30,,Low,High\n,,,1,2", "Cook | Age\nCook: A | Age: 30\n\nLow | High\nLow: 1 | High: 2",
		},
		"with titles": {
			"Rota,,,Stock\nCook,Day,,Pan,Size\nA,Mon,,Wok,30\nB,Tue", "Rota\n" + cooks + "\n\nStock\n" + pans,
		},
		"three": {
			"Cook,Day,,Pan,Size,,Pan,Size\nA,Mon,,Wok,30,,Wok,30\nB,Tue", cooks + "\n\n" + pans + "\n\n" + pans,
		},
		"a wide one below": {
			"Cook,Day,,Pan,Size\nA,Mon,,Wok,30\nB,Tue\n\na,b,c,d\n1,2,3,4",
			cooks + "\n\n" + pans + "\n\na | b | c | d\na: 1 | b: 2 | c: 3 | d: 4",
		},
	} {
		if got := sheetOf(t, c.drawing).Text; got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
	long := sheetOf(t, "Cook,Day,,Pan,Size\n"+strings.Repeat("A,Mon,,Wok,30\n", 100))
	if len(long.Blocks) != 2 || len(long.Marks) != 2 || strings.Count(long.Text, "\nPan: Wok | Size: 30") != 100 {
		t.Errorf("two long tables gave %+v", long)
	}
}

func TestTablesPutEachValueUnderItsName(t *testing.T) {
	for name, c := range map[string]struct{ drawing, want string }{
		"a row span": {"Day,Class\nMon,Art\n^,Gym", "| Day | Class |\n|---|---|\n| Mon | Art |\n| Mon | Gym |"},
		"two header rows": {
			"!Shop,Tea,<\n^,Q1,Q2\nMill,,2", "| Shop | Tea Q1 | Tea Q2 |\n|---|---|---|\n| Mill | | 2 |",
		},
		"a span in the last header row": {
			"!,Term,<,<\n,Early,<,Late\nArt,yes,no,no\nGym,no,no,no",
			"| | Term Early | Term Early | Term Late |\n|---|---|---|---|\n" +
				"| Art | yes | no | no |\n| Gym | no | no | no |",
		},
		"a caption": {"Rates,<\nItem,Sum\nTea,3", "Rates\n\n| Item | Sum |\n|---|---|\n| Tea | 3 |"},
		"column spans": {
			"Hour,Mon,Tue\nNoon,Lunch,<\nTotal,<,2",
			"| Hour | Mon | Tue |\n|---|---|---|\n| Noon | Lunch | Lunch |\n| Total | | 2 |",
		},
		"a section below the header": {
			"!Item,Sum\n!Drinks,<\nTea,3", "| Item | Sum |\n|---|---|\n| Drinks | |\n| Tea | 3 |",
		},
		"a form":           {"Name:,Al\nTown:,Leeds", "| Name: | Al |\n| Town: | Leeds |"},
		"padding":          {"Item,,Sum\nTea,,3", "| Item | Sum |\n|---|---|\n| Tea | 3 |"},
		"no header":        {"Tea,3\nJam,4", "| Tea | 3 |\n| Jam | 4 |"},
		"declared figures": {"!1,2\n3,4", "| 1 | 2 |\n|---|---|\n| 3 | 4 |"},
		"one row":          {"a|b,c", `| a\|b | c |`},
		"side by side": {
			"Cook,Day,,Pan,Size\nA,Mon,,Wok,30",
			"| Cook | Day |\n|---|---|\n| A | Mon |\n\n| Pan | Size |\n|---|---|\n| Wok | 30 |",
		},
	} {
		doc := tableOf(t, c.drawing)
		if doc.Text != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, doc.Text, c.want)
			continue
		}
		block := doc.Blocks[0]
		hasRule := strings.Contains(c.want, "---")
		if hasRule != strings.HasSuffix(doc.Text[:block.HeaderEnd], "---|") {
			t.Errorf("%s: the header ends at %d", name, block.HeaderEnd)
		}
	}
}

func TestCellsMakeWayForRowSpans(t *testing.T) {
	var table Table
	for _, row := range [][]struct {
		text    string
		rowSpan int
	}{
		{{"Day", 1}, {"Class", 1}, {"Room", 1}},
		{{"Mon", 2}, {"Art", 1}, {"B2", 1000}},
		{{"Gym", 1}},
		{{"Tue", 1}, {"Law", 1}},
	} {
		table.AddRow(false)
		for _, cell := range row {
			table.AddCell(cell.text, 1, cell.rowSpan)
		}
	}
	w := new(compose.Writer)
	table.Write(w)
	got := finish(t, w).Text
	if !strings.HasSuffix(got, "| Mon | Art | B2 |\n| Mon | Gym | B2 |\n| Tue | Law | B2 |") {
		t.Error(got)
	}
}

// FuzzNothingIsLost draws any table, and expects each of its cells in the text.
func FuzzNothingIsLost(f *testing.F) {
	f.Add("Shop,Tea,<,,Jam,<\n^,Q1,Q2,,Q1,Q2\n\nMill,1,2,,3,4\n,,x")
	f.Add("!T,<\n!a\nb,c,,d,e\nf,1,,g,2")
	f.Fuzz(func(t *testing.T, drawing string) {
		isPlain := func(r rune) bool {
			return r >= 'A' && r <= 'z' && r != '|' || strings.ContainsRune("0123456789,<!\n", r)
		}
		if strings.ContainsFunc(drawing, func(r rune) bool { return !isPlain(r) }) {
			t.Skip()
		}
		drawing += "\nend"
		inSheet, inTable := sheetOf(t, drawing).Text, tableOf(t, drawing).Text
		isSyntax := func(r rune) bool { return strings.ContainsRune(",<^!\n", r) }
		for _, cell := range strings.FieldsFunc(drawing, isSyntax) {
			if !strings.Contains(inSheet, cell) || !strings.Contains(inTable, cell) {
				t.Fatalf("%q is lost:\n%s\n\n%s", cell, inSheet, inTable)
			}
		}
	})
}
