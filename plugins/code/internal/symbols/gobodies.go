package symbols

import (
	"go/scanner"
	"go/token"
)

// withoutGoBodies overwrites the bodies of functions and composite literals with spaces. They are most of a Go file
// and define no symbol, so the parser is spared most of its work.
func withoutGoBodies(text string) string {
	source := []byte(text)
	file := token.NewFileSet().AddFile("", -1, len(source))
	var s scanner.Scanner
	s.Init(file, source, nil, 0)

	// depth counts the braces that are open in the current body, which starts at start.
	var depth, start int
	previous := token.ILLEGAL
	for {
		position, current, _ := s.Scan()
		switch {
		case current == token.EOF:
			return string(source)
		case current == token.LBRACE && depth > 0:
			depth++
		case current == token.LBRACE && previous != token.STRUCT && previous != token.INTERFACE:
			depth = 1
			start = file.Offset(position) + 1
		case current == token.RBRACE && depth > 1:
			depth--
		case current == token.RBRACE && depth == 1:
			depth = 0
			for i := start; i < file.Offset(position); i++ {
				source[i] = ' '
			}
		}
		previous = current
	}
}
