package text

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/title"
	"github.com/anole/anole/sdk"
)

// Front matter is limited because its parsers do not take linear time on every input.
const (
	maxFrontMatter = 64 << 10
	maxDepth       = 16
)

var (
	errTooLong = errors.New("it is longer than 64 KB")
	errTooDeep = errors.New("it is nested more than 16 deep")
)

// A frontMatter is the block of YAML between "---" lines, or of TOML between "+++" lines, that opens a page.
type frontMatter struct {
	sdk.Range // The range includes the delimiters.
	// source lies between the delimiters. It starts with as many line ends as precede it in the file, so that the
	// line numbers in a parser's messages are the file's.
	source string
	isTOML bool
}

// takeFrontMatter moves front matter from the text to the metadata, and returns the offset at which the Markdown
// begins. That is zero unless the front matter has to stay, because it is malformed or is all that the file has.
func takeFrontMatter(doc *sdk.Document) int {
	front, found := findFrontMatter(doc.Text)
	if !found || !front.startsWithField() {
		return 0 // The dashes, if any, are a horizontal rule.
	}

	metadata, err := front.parse()
	if err != nil {
		doc.Warnings = append(doc.Warnings, fmt.Sprintf("the front matter was indexed as text because it cannot be "+
			"read (%v); correct it to get its fields as metadata", err))
	} else {
		doc.Metadata = metadata
		doc.Title = titleOf(metadata)
	}

	body := strings.TrimLeft(doc.Text[front.End:], "\n")
	if err != nil || isBlank(body) {
		doc.Blocks = append(doc.Blocks, sdk.Block{Kind: sdk.BlockCode, Range: front.Range})
		return front.End
	}
	doc.Marks[0].Line += strings.Count(doc.Text[:len(doc.Text)-len(body)], "\n")
	doc.Text = body
	return 0
}

func findFrontMatter(text string) (front frontMatter, found bool) {
	front.Start = len(text) - len(strings.TrimLeft(text, " \t\n"))
	start := lineEnd(text, front.Start)
	delimiter := strings.TrimSpace(text[front.Start:start])
	if delimiter != "---" && delimiter != "+++" {
		return frontMatter{}, false
	}
	front.isTOML = delimiter == "+++"

	end := start
	for line := range strings.Lines(text[start:]) {
		mark := strings.TrimRight(line, " \t\n\u00A0")
		if mark == delimiter || mark == "..." && !front.isTOML {
			front.End = lineEnd(text, end)
			front.source = strings.Repeat("\n", strings.Count(text[:start], "\n")) + text[start:end]
			return front, true
		}
		end += len(line)
	}
	return frontMatter{}, false
}

// startsWithField reports whether the first line that is not a comment sets a key or opens a TOML table.
func (f frontMatter) startsWithField() bool {
	const maxWordsInKey = 5
	sign := ":"
	if f.isTOML {
		sign = "="
	}
	for line := range strings.Lines(f.source) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		key, value, hasSign := strings.Cut(line, sign)
		isProse := strings.Count(key, " ") >= maxWordsInKey || strings.HasPrefix(value, "//") // See https://...
		return hasSign && !isProse || f.isTOML && line[0] == '['
	}
	return false
}

func (f frontMatter) parse() (map[string]any, error) {
	switch {
	case len(f.source) > maxFrontMatter:
		return nil, errTooLong
	case f.isTOML:
		return parseTOML(f.source)
	}
	return parseYAML(repairYAML(f.source))
}

// number returns a JSON number if that loses nothing. Version 1.10, postcode
// 01234 and an ID of twenty digits stay as they were written.
func number(written string) any {
	const largestExactInteger = 1 << 53
	f, err := strconv.ParseFloat(written, 64)
	isExact := !math.IsNaN(f) && math.Abs(f) <= largestExactInteger
	if err != nil || !isExact || strconv.FormatFloat(f, 'f', -1, 64) != written {
		return written
	}
	return f
}

// scalarText returns a string, number or boolean as it was written.
func scalarText(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case bool:
		return strconv.FormatBool(v)
	}
	return ""
}

// field finds a key in the spellings that site generators accept, such as title, Title and TITLE.
func field(metadata map[string]any, name string) (key string, ok bool) {
	for _, key := range [...]string{name, strings.ToUpper(name[:1]) + name[1:], strings.ToUpper(name)} {
		if _, ok := metadata[key]; ok {
			return key, true
		}
	}
	return name, false
}

func titleOf(metadata map[string]any) string {
	key, _ := field(metadata, "title")
	written := oneLine(scalarText(metadata[key]))
	if title.IsPlaceholder(written) {
		return ""
	}
	return written
}
