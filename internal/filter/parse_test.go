package filter

import (
	"testing"

	"github.com/anole/anole/internal/fault"
)

func TestParse(t *testing.T) {
	for text, want := range map[string][3]string{
		"a=b": {"a", "=", "b"}, "a == b": {"a", "=", "b"}, "a=": {"a", "=", ""},
		"a!=b": {"a", "!=", "b"}, "a<>b": {"a", "!=", "b"}, "a!b=c": {"a!b", "=", "c"},
		"a>1": {"a", ">", "1"}, "a>=1": {"a", ">=", "1"}, "a<1": {"a", "<", "1"}, "a<=1": {"a", "<=", "1"},
		"title=a>b": {"title", "=", "a>b"}, "url>x?a=b": {"url", ">", "x?a=b"},
	} {
		c, err := Parse(text)
		if got := [3]string{c.Key, c.Op, c.Value}; err != nil || got != want {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "a", "=b", " >1", "!=b"} {
		if _, err := Parse(text); !fault.Is(err, fault.InvalidArgument) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
