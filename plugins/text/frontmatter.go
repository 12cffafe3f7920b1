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

// Limits on front matter, whose parsers are not linear on every input.
const (
	maxFrontMatter = 64 << 10
	maxDepth       = 16
)

var (
	errTooLong = errors.New("it is longer than 64 KB")
	errTooDeep = errors.New("it is nested more than 16 deep")
)

// takeFrontMatter moves front matter from the text to the metadata. If it must
// stay in the text, the result is the offset at which the Markdown begins.
func takeFrontMatter(doc *sdk.Document) int {
	header, whole, assign := splitFrontMatter(doc.Text)
	if !startsWithField(header, assign) {
		return 0 // a horizontal rule, with prose after it
	}
	metadata, err := parseFrontMatter(header, assign)
	if err != nil {
		doc.Warnings = append(doc.Warnings, fmt.Sprintf(
			"the front matter was indexed as text because it cannot be read (%v); correct it to get its fields as metadata", err))
	} else {
		doc.Metadata, doc.Title = metadata, titleOf(metadata)
	}
	if body := doc.Text[whole.End:]; err == nil && !isBlank(body) {
		body = strings.TrimLeft(body, "\n")
		doc.Marks[0].Line += strings.Count(doc.Text[:len(doc.Text)-len(body)], "\n")
		doc.Text = body
		return 0
	}
	doc.Blocks = append(doc.Blocks, sdk.Block{Kind: sdk.BlockCode, Range: whole})
	return whole.End
}

// splitFrontMatter returns what lies between the delimiters, its range with
// them, and the sign that follows a key: ":" in YAML and "=" in TOML.
func splitFrontMatter(text string) (header string, whole sdk.Range, assign string) {
	whole.Start = len(text) - len(strings.TrimLeft(text, " \t\n"))
	first, _, _ := strings.Cut(text[whole.Start:], "\n")
	delimiter := strings.TrimSpace(first)
	switch delimiter {
	case "---":
		assign = ":"
	case "+++":
		assign = "="
	default:
		return "", sdk.Range{}, ""
	}
	start := whole.Start + len(first)
	end := start
	for line := range strings.Lines(text[start:]) {
		if mark := strings.TrimRight(line, " \t\n\u00A0"); mark == delimiter || mark == "..." && assign == ":" {
			whole.End = end + len(strings.TrimSuffix(line, "\n"))
			// With the line ends before it, a parser's line numbers are the file's.
			return strings.Repeat("\n", strings.Count(text[:start], "\n")) + text[start:end], whole, assign
		}
		end += len(line)
	}
	return "", sdk.Range{}, ""
}

// startsWithField reports whether the first line that is not a comment sets a
// key or opens a TOML table.
func startsWithField(header, assign string) bool {
	for line := range strings.Lines(header) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			key, value, found := strings.Cut(line, assign)
			return found && strings.Count(key, " ") < 5 && !strings.HasPrefix(value, "//") || assign == "=" && line[0] == '['
		}
	}
	return false
}

func parseFrontMatter(header, assign string) (map[string]any, error) {
	switch {
	case len(header) > maxFrontMatter:
		return nil, errTooLong
	case assign == "=":
		return parseTOML(header)
	}
	return parseYAML(repairYAML(header))
}

// number returns a JSON number if that loses nothing. Version 1.10, postcode
// 01234 and an ID of twenty digits stay as they were written.
func number(written string) any {
	f, err := strconv.ParseFloat(written, 64)
	if err != nil || math.IsNaN(f) || math.Abs(f) > 1<<53 || strconv.FormatFloat(f, 'f', -1, 64) != written {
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

// field finds a key in the spellings that site generators accept.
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
