package layout

import "testing"

func TestAnUnknownSignJoinsNoFigures(t *testing.T) {
	for text, want := range map[string]string{"25\ue0010.2": "25\ufffd0.2", "\uf0b72 eggs": "2 eggs"} {
		got := plain(text)
		if got != want {
			t.Errorf("%q gave %q, not %q", text, got, want)
		}
	}
}
