package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// The columns of the generated files. Those in orderNumbers hold numbers, and the others text.
var (
	orderColumns = strings.Fields("id customer city item quantity price discount date status note")
	orderNumbers = map[int]bool{0: true, 4: true, 5: true, 6: true}
	orderWords   = strings.Fields("oak elm ash fern moss reed pine lime alder birch hazel maple rowan cedar larch yew")
)

// order returns a row that depends only on its number.
func order(n int) []string {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	word := func() string { return orderWords[random.IntN(len(orderWords))] }
	return []string{
		fmt.Sprint(n), word() + " " + word(), word() + "ton", word() + " plank", fmt.Sprint(1 + random.IntN(99)),
		fmt.Sprintf("%.2f", 500*random.Float64()), fmt.Sprintf("%.2f", random.Float64()/4),
		fmt.Sprintf("2024-%02d-%02d", 1+random.IntN(12), 1+random.IntN(28)), word(),
		"leave it by the " + word() + " behind the " + word(),
	}
}

func writeLoaderFiles(dir string) ([]loaderFile, error) {
	var files []loaderFile
	for _, kind := range []struct {
		format, loader string
		generate       func(size int) []byte
		size           int
	}{
		{"xlsx", "office", ordersXLSX, 500_000},
		{"json", "data", ordersJSON, 23_000_000},
		{"csv", "table", ordersCSV, 20_000_000},
	} {
		file := loaderFile{
			format: kind.format,
			loader: kind.loader,
			path:   filepath.Join(dir, "large."+kind.format),
			small:  filepath.Join(dir, "small."+kind.format),
		}
		for path, size := range map[string]int{file.path: kind.size, file.small: 200} {
			err := os.WriteFile(path, kind.generate(size), 0o600)
			if err != nil {
				return nil, err
			}
		}
		files = append(files, file)
	}
	return files, nil
}

func ordersCSV(size int) []byte {
	out := bytes.NewBufferString(strings.Join(orderColumns, ",") + "\n")
	for n := 1; out.Len() < size; n++ {
		out.WriteString(strings.Join(order(n), ",") + "\n")
	}
	return out.Bytes()
}

// ordersJSON writes an indented list of objects under one key.
func ordersJSON(size int) []byte {
	out := bytes.NewBufferString("{\n  \"orders\": [")
	for n := 1; out.Len() < size; n++ {
		members := order(n)
		for i, value := range members {
			if !orderNumbers[i] {
				value = `"` + value + `"`
			}
			members[i] = fmt.Sprintf("\n      %q: %s", orderColumns[i], value)
		}
		out.WriteString("\n    {" + strings.Join(members, ",") + "\n    },")
	}
	out.Truncate(out.Len() - len(","))
	out.WriteString("\n  ]\n}\n")
	return out.Bytes()
}

// ordersXLSX writes one sheet of so many cells, with its text in shared strings as Excel has it.
func ordersXLSX(cells int) []byte {
	var sheet, shared strings.Builder
	sharedIndex := map[string]int{}
	for n := range cells / len(orderColumns) {
		row := orderColumns
		if n > 0 {
			row = order(n)
		}
		fmt.Fprintf(&sheet, `<row r="%d">`, n+1)
		for i, value := range row {
			if n > 0 && orderNumbers[i] {
				fmt.Fprintf(&sheet, `<c r="%c%d"><v>%s</v></c>`, 'A'+i, n+1, value)
				continue
			}
			if _, isKnown := sharedIndex[value]; !isKnown {
				sharedIndex[value] = len(sharedIndex)
				fmt.Fprintf(&shared, "<si><t>%s</t></si>", value)
			}
			fmt.Fprintf(&sheet, `<c r="%c%d" t="s"><v>%d</v></c>`, 'A'+i, n+1, sharedIndex[value])
		}
		sheet.WriteString("</row>")
	}
	const schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	relation := func(kind, target string) string {
		return fmt.Sprintf(`<Relationship Id="%s" Type="%s/%[1]s" Target="%[3]s"/>`, kind, schema, target)
	}
	return zipOf(map[string]string{
		"_rels/.rels": "<Relationships>" + relation("officeDocument", "xl/workbook.xml") + "</Relationships>",
		"xl/_rels/workbook.xml.rels": "<Relationships>" + relation("worksheet", "sheet.xml") +
			relation("sharedStrings", "strings.xml") + "</Relationships>",
		"xl/workbook.xml": `<workbook xmlns:r="` + schema + `">` +
			`<sheets><sheet name="Orders" r:id="worksheet"/></sheets></workbook>`,
		"xl/sheet.xml":   "<worksheet><sheetData>" + sheet.String() + "</sheetData></worksheet>",
		"xl/strings.xml": "<sst>" + shared.String() + "</sst>",
	})
}

func zipOf(parts map[string]string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	// Writing to a buffer cannot fail.
	for name, content := range parts {
		part, _ := archive.Create(name)
		_, _ = part.Write([]byte(content))
	}
	_ = archive.Close()
	return out.Bytes()
}
