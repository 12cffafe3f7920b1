package numfmt

import "testing"

var cases = []struct {
	code string
	x    float64
	want string
}{
	{"", 0.1 + 0.2, "0.3"},
	{"General", -12345678901234, "-12345678901234"},
	{"@", 7, "7"},
	{`General" kg"`, 2.5, "2.5 kg"},
	{"0.00", 1.005, "1.01"},
	{"0", 2.5, "3"},
	{"0.0", -0.01, "0.0"},
	{"#,##0", -1234567, "-1,234,567"},
	{"0.##", 0.5, "0.5"},
	{"0.0%", 0.256, "25.6%"},
	{"0.0%", 1e308, "+Inf%"},
	{"00000", 1234, "01234"},
	{"(000) 000-0000", 5551234567, "(555) 123-4567"},
	{`0.0,,"M"`, 2500000, "2.5M"},
	{`#,##0.00\ [$€-407]`, 1234.5, "1,234.50 €"},
	{`_("$"* #,##0_);[Red]("$"#,##0);"-"`, -5, "($5)"},
	{`0;(0);"-"`, 0, "-"},
	{`[>=1000]0,"k";0`, 999, "999"},
	{"0.00E+00", 12345, "1.23E+04"},
	{"# ?/?", 1.75, "1 3/4"},
	{"# ?/8", 0.5, "4/8"},
	{BuiltIn(14), 45352, "2024-03-01"},
	{"dd/mm/yyyy hh:mm", 45352.5, "01/03/2024 12:00"},
	{"[$-409]dddd, mmmm d", 45352, "Friday, March 1"},
	{"h:mm AM/PM", 0.5868055555, "2:05 PM"},
	{"[h]:mm", 1.5, "36:00"},
	{"mm:ss.0", 61.5 / 86400, "01:01.5"},
	{"yyyy-mm-dd", 1, "1900-01-01"},
	{`yyyy"年"m"月"`, 45352, "2024年3月"},
	{"yyyy", -1, "-1"},
}

func TestShow(t *testing.T) {
	for _, c := range cases {
		if got := Parse(c.code, false).Show(c.x); got != c.want {
			t.Errorf("%v as %s: got %q, want %q", c.x, c.code, got, c.want)
		}
	}
	if got := Parse("yyyy-mm-dd", true).Show(0); got != "1904-01-01" {
		t.Error(got)
	}
}

func FuzzShow(f *testing.F) {
	for _, c := range cases {
		f.Add(c.code, c.x)
	}
	f.Fuzz(func(t *testing.T, code string, x float64) {
		if got := Parse(code, false).Show(x); len(got) > 10_000 {
			t.Errorf("%d bytes", len(got))
		}
	})
}
