package inline

import "testing"

func TestShiftedTextCannotJoinItsNeighbour(t *testing.T) {
	raised := map[string]string{
		"6": "⁶", "−12": "⁻¹²", "2 ": "² ", "(1)": "⁽¹⁾", "+": "⁺", "n": "^n", "1,2": "^(1,2)", "0.5": "^(0.5)",
		"th": "th", "®": "®", "*": "*", "[3]": "[3]", "TM": "™", " ": " ",
	}
	for text, want := range raised {
		if got := Superscript(text); got != want {
			t.Errorf("%q raised is %q, want %q", text, got, want)
		}
	}
	for text, want := range map[string]string{"2": "₂", "i": "_i", "max": "_(max)"} {
		if got := Subscript(text); got != want {
			t.Errorf("%q lowered is %q, want %q", text, got, want)
		}
	}
}

func TestRunsOfOneStyleAreMarkedOnce(t *testing.T) {
	var b Builder
	b.Write("Dose:", Style{})
	b.Write(" 5 m", Style{Struck: true})
	b.Write("3", Style{Struck: true, Position: Raised})
	b.Write(" a\nday ", Style{Struck: true})
	b.Write("2 e", Style{})
	b.Write("k", Style{Position: Raised})
	b.Write("t", Style{Position: Raised})
	if got, want := b.String(), "Dose: ~~5 m³ a~~\n~~day~~ 2 e^(kt)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
