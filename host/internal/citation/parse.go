package citation

import (
	"regexp"
	"strconv"
	"strings"
)

// A reference is one way to read a citation: the name of a document, and a place in it.
type reference struct {
	name string
	// chunks and numbers are each a first and a last, or nil. The numbers are those of lines or of rows.
	chunks, numbers *[2]int
	page            int
	part            string
}

var (
	chunksAtEnd  = regexp.MustCompile(`(?:#|:~:)chunk=(\d{1,9})(?:-(\d{1,9}))?$`)
	numbersAtEnd = regexp.MustCompile(`(?::|#L)(\d{1,9})(?:-L?(\d{1,9}))?$`)
	pageAtEnd    = regexp.MustCompile(`#page=(\d{1,9})$`)
)

// maxReadings bounds the readings of a name that is full of "#".
const maxReadings = 8

// references returns the ways to read a citation, those with the longest names first, since a name may have "#" and
// ":" of its own. The first is that all of it is a name.
func references(citation string) []reference {
	ref := reference{name: citation}
	all := []reference{ref}
	ref.name, ref.chunks = cutRange(ref.name, chunksAtEnd)
	if ref.chunks != nil {
		all = append(all, ref)
	}

	// A citation has a page or lines, and never both.
	name, page := cutRange(ref.name, pageAtEnd)
	if page != nil {
		ref.name = name
		ref.page = page[0]
	} else {
		ref.name, ref.numbers = cutRange(ref.name, numbersAtEnd)
	}
	if page != nil || ref.numbers != nil {
		all = append(all, ref)
	}

	// Each "#" that is left may start the name of a sheet or a chapter.
	whole := ref.name
	for len(all) < maxReadings {
		at := strings.LastIndexByte(ref.name, '#')
		if at <= 0 {
			break
		}
		ref.name = whole[:at]
		ref.part = whole[at+1:]
		all = append(all, ref)
	}
	return all
}

// cutRange takes a number, or two, off the end of a text. They are nil if the pattern does not fit.
func cutRange(text string, pattern *regexp.Regexp) (rest string, numbers *[2]int) {
	match := pattern.FindStringSubmatch(text)
	if match == nil || len(match[0]) == len(text) {
		return text, nil
	}
	first, _ := strconv.Atoi(match[1]) // The pattern admits only digits.
	last := first
	if len(match) > 2 && match[2] != "" {
		last, _ = strconv.Atoi(match[2])
	}
	return text[:len(text)-len(match[0])], &[2]int{min(first, last), max(first, last)}
}
