package browse

import (
	"regexp"
	"strings"
)

// definitionStart matches the start of a line that defines a link or a footnote, as in "[mill]: https://example.org".
var definitionStart = regexp.MustCompile(`^\[[^\[\]]+\]:`)

// definitionsIn returns a piece of Markdown that has only the definitions of a document's links and footnotes. With
// that in front of an excerpt, a parser resolves each [reference] in it, however far away the definition is.
func definitionsIn(markdown string) string {
	var definitions strings.Builder
	// fence is the run of backticks or tildes that opened the present block of code, in which nothing is defined.
	fence := ""
	// goesOn is set after a label that ends its line, since the destination is then on the next.
	goesOn := false
	for line := range strings.Lines(markdown) {
		line = strings.TrimSpace(strings.TrimLeft(line, " >"))
		afterFence := strings.TrimLeft(line, "`~")
		switch {
		case goesOn:
			definitions.WriteString(" " + line)
			goesOn = false
		case fence != "":
			if strings.HasPrefix(line, fence) && afterFence == "" {
				fence = ""
			}
		case len(line)-len(afterFence) >= len("```") && !strings.Contains(afterFence, "`"):
			fence = strings.TrimSuffix(line, afterFence)
		case strings.HasPrefix(line, "[") && definitionStart.MatchString(line):
			definitions.WriteString("\n\n" + line)
			goesOn = strings.HasSuffix(line, "]:")
		}
	}
	// The rule ends the last footnote, which would otherwise take in an excerpt that starts with an indented line.
	return definitions.String() + "\n\n***\n\n"
}
