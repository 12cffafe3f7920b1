package data

import "strings"

// withoutBlobs replaces base64, which nobody searches for and which can be most of a file.
func withoutBlobs(text string) string {
	const shortest = 256
	if len(text) < shortest {
		return text
	}
	var out strings.Builder
	kept, start, breaks := 0, 0, 0
	for i := 0; i <= len(text); i++ {
		if i < len(text) {
			c := text[i]
			if c >= 'A' && c <= 'Z' || c >= 'a' && c <= 'z' || c >= '/' && c <= '9' || c == '+' || c == '=' {
				continue
			}
			if c == '\n' && (i-start)/(breaks+1) >= 60 { // It is often wrapped.
				breaks++
				continue
			}
		}
		// A long number, a hash or a sequence of genes has letters of one case at most.
		run := text[start:i]
		if len(run) >= shortest && run != strings.ToLower(run) && run != strings.ToUpper(run) {
			out.WriteString(text[kept:start] + "(base64)")
			kept = i
		}
		start = i + 1
		breaks = 0
	}
	return out.String() + text[kept:]
}
