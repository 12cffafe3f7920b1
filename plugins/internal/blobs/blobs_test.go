package blobs

import (
	"strings"
	"testing"
)

func TestReplaceTakesOnlyBase64(t *testing.T) {
	line := strings.Repeat("iVB0Rw+/", 8)
	wrapped := strings.Repeat(line+"\n", 4)
	digits := strings.Repeat("0123456789", 30)
	for text, want := range map[string]string{
		"key " + strings.Repeat(line, 4) + " end": "key (base64) end",
		"BEGIN\n" + wrapped + "AA==\n-END":        "BEGIN\n(base64)\n-END",
		wrapped + "Then some words":               "(base64)\nThen some words",
		"short " + line:                           "short " + line,
		digits:                                    digits,
	} {
		got := Replace(text)
		if got != want {
			t.Errorf("Replace(%q) = %q, want %q", text, got, want)
		}
	}
}
