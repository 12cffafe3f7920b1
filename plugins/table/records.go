package table

import (
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"strings"
	"unicode/utf8"
)

func isSeparator(s string) bool {
	return utf8.RuneCountInString(s) == 1 && !strings.ContainsAny(s, "\"\r\n\x00\ufffd")
}

// records yields the number of each record's first line, and its fields. The slice is reused for the next record.
func records(text, separator string) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		if len(separator) == 1 && !strings.Contains(text, `"`) {
			readUnquoted(text, separator[0], yield)
		} else {
			readQuoted(text, separator, yield)
		}
	}
}

// readQuoted reads any CSV. A line whose quotes make no sense is read by itself, so that it does not swallow the lines
// after it.
func readQuoted(text, separator string, yield func(line int, fields []string) bool) {
	// Leading spaces matter only before a quote, and trimming them costs several calls for every field.
	hasSpaceBeforeQuote := strings.Contains(text, ` "`) || strings.Contains(text, "\t\"")
	newReader := func(text string) *csv.Reader {
		r := csv.NewReader(strings.NewReader(text))
		r.Comma, _ = utf8.DecodeRuneInString(separator)
		r.FieldsPerRecord = -1
		r.ReuseRecord = true
		r.TrimLeadingSpace = hasSpaceBeforeQuote && strings.TrimSpace(separator) != ""
		return r
	}

	r := newReader(text)
	linesBefore := 0 // These are the lines above the text that r reads.
	for {
		start := int(r.InputOffset())
		fields, err := r.Read()
		if errors.Is(err, io.EOF) {
			return
		}
		if err == nil {
			line, _ := r.FieldPos(0)
			if !yield(linesBefore+line, fields) {
				return
			}
			continue
		}

		rest := strings.TrimLeft(text[start:], "\n")
		linesBefore += strings.Count(text[:len(text)-len(rest)], "\n") + 1
		malformed, after, _ := strings.Cut(rest, "\n")
		lenient := newReader(malformed)
		lenient.LazyQuotes = true
		fields, _ = lenient.Read() // With lazy quotes, any line can be read.
		if !yield(linesBefore, fields) {
			return
		}
		text = after
		r = newReader(text)
	}
}

// readUnquoted reads a text that has no quotes. It copies nothing, which as Wasm is much faster than package csv.
func readUnquoted(text string, separator byte, yield func(line int, fields []string) bool) {
	var fields []string
	line := 1
	start := 0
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
		if !isEmpty && !yield(line, fields) {
			return
		}
		fields = fields[:0]
		line++
	}
}

// The separator is guessed from at most this much of a file.
const (
	sampleBytes   = 64 << 10
	sampleRecords = 100
)

// guessSeparator takes the separator that cuts the most records into the same number of fields. Of two that tie, the
// earlier wins. The comma is late in the list because it is also in numbers and sentences.
func guessSeparator(text string) string {
	sample := text[:min(len(text), sampleBytes)]
	best := ","
	bestScore := 0.0
	for _, separator := range []string{"\t", ";", "|", "\x1f", ",", "^", "~", ":"} {
		recordsByWidth, total := countWidths(sample, separator)
		isRare := strings.ContainsAny(separator, "^~:")
		for width, count := range recordsByWidth {
			// A rare separator counts only if no other fits, and if it cuts every record alike.
			if width <= 1 || isRare && (bestScore > 0 || count < total || total == 1) {
				continue
			}
			// The fraction breaks a tie in favour of more fields.
			score := float64(count) + 0.5 - 1/float64(width)
			if score > bestScore {
				best = separator
				bestScore = score
			}
		}
	}
	return best
}

// countWidths counts the first records of a text by their number of fields.
func countWidths(text, separator string) (recordsByWidth map[int]int, total int) {
	recordsByWidth = map[int]int{}
	for _, fields := range records(text, separator) {
		recordsByWidth[len(fields)]++
		total++
		if total == sampleRecords {
			break
		}
	}
	return recordsByWidth, total
}
