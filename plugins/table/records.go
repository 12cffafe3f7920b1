package table

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"
	"unicode/utf8"
)

func isSeparator(s string) bool {
	return utf8.RuneCountInString(s) == 1 && !strings.ContainsAny(s, "\"\r\n\x00\ufffd")
}

// eachRecord gives each record with the number of its first line. A line whose quotes
// make no sense is read by itself, so that it does not swallow those after it.
func eachRecord(text, separator string, take func(line int, fields []string) bool) {
	if len(separator) == 1 && !strings.Contains(text, `"`) {
		eachPlainRecord(text, separator[0], take)
		return
	}
	// Spaces matter to the reader only before a quote, and looking for them costs calls for every field.
	trims := strings.TrimSpace(separator) != "" && (strings.Contains(text, ` "`) || strings.Contains(text, "\t\""))
	for before := 0; text != ""; {
		r := reader(text, separator, trims)
		for {
			at := int(r.InputOffset())
			fields, err := r.Read()
			if errors.Is(err, io.EOF) {
				return
			} else if err == nil {
				if line, _ := r.FieldPos(0); !take(before+line, fields) {
					return
				}
				continue
			}
			rest := strings.TrimLeft(text[at:], "\n")
			before += strings.Count(text[:len(text)-len(rest)], "\n") + 1
			var line string
			line, text, _ = strings.Cut(rest, "\n")
			r = reader(line, separator, trims)
			r.LazyQuotes = true
			if fields, _ = r.Read(); !take(before, fields) {
				return
			}
			break
		}
	}
}

// eachPlainRecord is [eachRecord] for a text without quotes. It copies nothing, which as Wasm is much faster.
func eachPlainRecord(text string, separator byte, take func(line int, fields []string) bool) {
	var fields []string
	line, start := 1, 0
	for i := 0; i <= len(text); i++ {
		endsLine := i == len(text) || text[i] == '\n'
		if !endsLine && text[i] != separator {
			continue
		}
		fields = append(fields, text[start:i])
		start = i + 1
		if !endsLine {
			continue
		}
		isEmpty := len(fields) == 1 && fields[0] == ""
		if !isEmpty && !take(line, fields) {
			return
		}
		fields = fields[:0]
		line++
	}
}

func reader(text, separator string, trims bool) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, _ = utf8.DecodeRuneInString(separator)
	r.FieldsPerRecord, r.ReuseRecord = -1, true
	r.TrimLeadingSpace = trims
	return r
}

// guess takes the separator that cuts the most records into the same number of
// fields. The comma comes last, because it is also in numbers and sentences.
func guess(text string) string {
	best, most := ",", 0.0
	for _, separator := range []string{"\t", ";", "|", "\x1f", ",", "^", "~", ":"} {
		widths, records := map[int]int{}, 0
		eachRecord(text[:min(len(text), 64<<10)], separator, func(_ int, fields []string) bool {
			widths[len(fields)]++
			records++
			return records < 100
		})
		for width, count := range widths {
			score := float64(count) + 0.5 - 1/float64(width)
			if rare := strings.ContainsAny(separator, "^~:"); width > 1 && score > most && (!rare || most == 0 && count == records && records > 1) {
				best, most = separator, score
			}
		}
	}
	return best
}
