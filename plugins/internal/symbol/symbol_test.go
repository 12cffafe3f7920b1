package symbol

import (
	"testing"
	"unicode/utf8"
)

func TestText(t *testing.T) {
	for _, c := range []struct {
		font, text, want string
		complete         bool
	}{
		{"Symbol", "\uf06d\uf02d\uf0b0\uf0b1\uf0a3\uf0b3\uf0ae\uf0e5", "μ−°±≤≥→∑", true},
		{"Symbol", "5 mW\t£ α", "5 μΩ\t≤ α", true},
		{"ABCDEF+SymbolMT", "D", "Δ", true},
		{"'Symbol', serif", "p", "π", true},
		{"Wingdings-Regular", "üûþý¨oàèJ\uf081‚", "✓✗☑☒☐☐→→☺①②", true},
		{"Wingdings 2", "PORT£", "✓✗☑☒☐", true},
		{"Wingdings 3", "pq", "▲▼", true},
		{"ZapfDingbats", "48ln", "✔✘●■", true},
		{"Webdings", "a\uf0e9", "✓\ufffd", false},
		{"Segoe UI Symbol", "mW", "mW", true},
		{"Arial", "\uf0b7 m", "• m", true},
		{"House Icons", "1\uf0412", "1\ufffd2", false},
	} {
		got, complete := Text(c.font, c.text)
		if got != c.want || complete != c.complete {
			t.Errorf("%q in %s is %q, %v; want %q, %v", c.text, c.font, got, complete, c.want, c.complete)
		}
	}
}

func TestPrivateLeavesUnicodeAlone(t *testing.T) {
	got, _ := Private("Symbol", "µ×\uf06d")
	if got != "µ×μ" {
		t.Errorf("got %q", got)
	}
}

// A sign too many in a run would shift all that follow it.
func TestRunsDoNotOverlap(t *testing.T) {
	for _, font := range []table{adobeSymbol, wingdings, wingdings2, wingdings3, webdings, marlett, zapfDingbats} {
		end := 0
		for _, run := range font {
			if int(run.first) < end {
				t.Errorf("the run before %q reaches into it", run.signs)
			}
			end = int(run.first) + utf8.RuneCountInString(run.signs)
		}
		if end > 256 {
			t.Errorf("a font has %d codes", end)
		}
	}
}
