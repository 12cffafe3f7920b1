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
	definitions, openFence := scanDefinitions(markdown, "")
	if openFence != "" {
		// The text was probably cut inside a block of code, so each closing fence was taken for an opening one.
		more, _ := scanDefinitions(markdown, openFence)
		definitions += more
	}
	// The rule ends the last footnote, which would otherwise take in an excerpt that starts with an indented line.
	return definitions + "\n\n***\n\n"
}

// scanDefinitions returns the definitions outside blocks of code. A fence is the run of backticks or tildes that opens
// such a block. The argument fence is open where the text starts, or is "". The result openFence is open at its end.
func scanDefinitions(markdown, fence string) (_, openFence string) {
	var definitions strings.Builder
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
	return definitions.String(), fence
}
