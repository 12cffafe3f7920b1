package supervisor

import (
	"reflect"
	"testing"

	"github.com/anole/anole/sdk"
)

var tunable = sdk.Info{Name: "pieces", Settings: []sdk.Setting{
	{Name: "size", Type: sdk.Integer, Default: 500, Range: []float64{10, 2e6}},
	{Name: "weight", Type: sdk.Number, Default: 1},
	{Name: "trim", Type: sdk.Boolean, Default: false},
	{Name: "unit", Type: sdk.String, Choices: []string{"line", "word"}},
	{Name: "stops", Type: sdk.Strings},
}}

func TestSettingsGetTheirDefaults(t *testing.T) {
	got, err := CheckSettings(tunable, nil)
	want := sdk.Settings{"size": int64(500), "weight": 1.0, "trim": false}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
}

func TestSettingsAreConverted(t *testing.T) {
	for _, c := range []struct {
		name        string
		given, want any
	}{
		{"size", "10", int64(10)},
		{"size", 2e6, int64(2_000_000)},
		{"size", uint16(64), int64(64)},
		{"weight", " 0.25", 0.25},
		{"weight", int64(2), 2.0},
		{"trim", "true", true},
		{"unit", "word", "word"},
		{"stops", "a, b", []string{"a", "b"}},
		{"stops", `[",", " "]`, []string{",", " "}},
		{"stops", []any{"a"}, []string{"a"}},
		{"stops", "", []string{}},
	} {
		got, err := CheckSettings(tunable, map[string]any{c.name: c.given})
		if err != nil || !reflect.DeepEqual(got[c.name], c.want) {
			t.Errorf("%s = %#v: got %#v, %v", c.name, c.given, got[c.name], err)
		}
	}
}

func TestBadSettingsAreExplained(t *testing.T) {
	for phrase, values := range map[string]map[string]any{
		`no setting "sise": its settings are size, weight, trim, unit, stops`: {"sise": 1},

		`"size" must be from 10 to 2000000, not 9`:     {"size": 9},
		`"size" must be a whole number, not 10.5`:      {"size": 10.5},
		`"size" must be a whole number, not "big"`:     {"size": "big"},
		`"weight" must be a number, not "NaN"`:         {"weight": "NaN"},
		`"trim" must be true or false, not "maybe"`:    {"trim": "maybe"},
		`"unit" must be one of line, word, not "page"`: {"unit": "page"},
		`"unit" must be a string, not 3`:               {"unit": 3},
		`"stops" must be a list of strings, not [1]`:   {"stops": []any{1}},
	} {
		_, err := CheckSettings(tunable, values)
		wantError(t, err, sdk.InvalidSettings, `plugin "pieces"`, phrase)
	}
	_, err := CheckSettings(sdk.Info{Name: "plain"}, map[string]any{"size": 1})
	wantError(t, err, sdk.InvalidSettings, "it takes none")
}
