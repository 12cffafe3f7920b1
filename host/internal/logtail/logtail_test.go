package logtail

import (
	"fmt"
	"strings"
	"testing"
)

func TestExplain(t *testing.T) {
	for name, c := range map[string]struct{ printed, want string }{
		"silence": {"", "crashed"},
		"last lines": {
			"early\n" + strings.Repeat("late\n\n", excerptLines),
			"crashed" + strings.Repeat("\nlate", excerptLines),
		},
		"a panic": {
			"chatter\npanic: oh no\n" + strings.Repeat("frame\n", 1000),
			"crashed: panic: oh no" + strings.Repeat("\nframe", excerptLines-1),
		},
		"a long line": {"x" + strings.Repeat("é", 500), "crashed\nx" + strings.Repeat("é", excerptWidth/2-1) + "…"},
	} {
		var b Buffer
		fmt.Fprint(&b, c.printed)
		if got := b.Explain("crashed"); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestBufferIsBounded(t *testing.T) {
	var b Buffer
	for _, size := range []int{1000, tailSize - 1, 10 * tailSize, tailSize, 1000} {
		fmt.Fprintln(&b, strings.Repeat("x", size))
	}
	fmt.Fprint(&b, "the end")
	if len(b.tail) > 2*tailSize || !strings.HasSuffix(b.Explain(""), "\nthe end") {
		t.Errorf("it holds %d bytes, which end in %q", len(b.tail), b.tail[len(b.tail)-10:])
	}
}
