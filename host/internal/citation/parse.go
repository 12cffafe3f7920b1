package citation

import (
	"regexp"
	"strconv"
	"strings"
)

// A reference is one way to read a citation: the name of a document, and a place in it.
type reference struct {
	name string
	// chunks and numbers, which are lines or rows, are a first and a last, if they are given.
	chunks, numbers *[2]int
	page            int
	part            string
}

var (
	chunksAtEnd  = regexp.MustCompile(`(?:#|:~:)chunk=(\d{1,9})(?:-(\d{1,9}))?$`)
	numbersAtEnd = regexp.MustCompile(`(?::|#L)(\d{1,9})(?:-L?(\d{1,9}))?$`)
	pageAtEnd    = regexp.MustCompile(`#page=(\d{1,9})$`)
)

// mostHashes bounds the readings of a name that is full of "#".
const mostHashes = 8

// references returns the ways to read a citation, those with the longest names first, since a name may have "#" and
// ":" of its own. The first is that all of it is a name.
func references(citation string) []reference {
	ref := reference{name: citation}
	all := []reference{ref}
	if ref.name, ref.chunks = cutRange(ref.name, chunksAtEnd); ref.chunks != nil {
		all = append(all, ref)
	}
	if name, page := cutRange(ref.name, pageAtEnd); page != nil {
		ref.name, ref.page = name, page[0]
		all = append(all, ref)
	} else if ref.name, ref.numbers = cutRange(ref.name, numbersAtEnd); ref.numbers != nil {
		all = append(all, ref)
	}
	whole := ref.name
	for at := strings.LastIndexByte(whole, '#'); at > 0 && len(all) < mostHashes; at = strings.LastIndexByte(whole[:at], '#') {
		ref.name, ref.part = whole[:at], whole[at+1:]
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
