package browse

import (
	"strings"
	"testing"
)

func TestDefinitionsAreFoundWhereverTheTextWasCut(t *testing.T) {
	const page = "Text\n\n```\ncode\nmore code\n```\n\nText\n\n```\ncode\n```\n\n[mill]: mill.md\n"
	for _, start := range []string{"Text", "more code"} {
		_, rest, _ := strings.Cut(page, start)
		if got := definitionsIn(start + rest); got != "\n\n[mill]: mill.md\n\n***\n\n" {
			t.Errorf("from %q on: %q", start, got)
		}
	}
}
