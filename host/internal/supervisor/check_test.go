package supervisor

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/anole/anole/sdk"
)

// wantPhrase checks that err has the phrase, or is nil if the phrase is empty.
func wantPhrase(t *testing.T, input any, err error, phrase string) {
	t.Helper()
	if (err == nil) != (phrase == "") || err != nil && !strings.Contains(err.Error(), phrase) {
		t.Errorf("%+v: got %v, want %q", input, err, phrase)
	}
}

func span(start, end int) sdk.Range { return sdk.Range{Start: start, End: end} }

const sample = "café au lait" // é is bytes 3 and 4 of 13

func TestCheckDocuments(t *testing.T) {
	code := func(start, end int) sdk.Block { return sdk.Block{Kind: sdk.BlockCode, Range: span(start, end)} }
	outline := sdk.Block{Kind: sdk.BlockHeading, Level: 1, Range: span(5, 5)}
	for _, c := range []struct {
		doc    sdk.Document
		phrase string
	}{
		{sdk.Document{Blocks: []sdk.Block{code(0, 5), outline, outline, {Kind: "later", Range: span(5, 13)}}}, ""},
		{sdk.Document{Marks: []sdk.Mark{{Page: 1}, {At: 13, Page: 2}, {At: 13, Page: 3}}}, ""},
		{sdk.Document{Metadata: map[string]any{"tags": []any{"a"}}}, ""},
		{sdk.Document{Blocks: []sdk.Block{code(0, 14)}}, "block 0 runs from 0 to 14"},
		{sdk.Document{Blocks: []sdk.Block{code(-1, 2)}}, "block 0 runs from -1"},
		{sdk.Document{Blocks: []sdk.Block{code(3, 2)}}, "block 0 runs from 3"},
		{sdk.Document{Blocks: []sdk.Block{code(0, 4)}}, "splits a character"},
		{sdk.Document{Blocks: []sdk.Block{code(0, 6), code(5, 7)}}, "block 1 starts at 5"},
		{sdk.Document{Blocks: []sdk.Block{{}}}, "no kind"},
		{sdk.Document{Blocks: []sdk.Block{{Kind: sdk.BlockHeading}}}, "level 0"},
		{sdk.Document{Marks: []sdk.Mark{{At: 5}, {At: 2}}}, "mark 1 is at 2"},
		{sdk.Document{Marks: []sdk.Mark{{At: 14}}}, "mark 0 is at 14"},
		{sdk.Document{Marks: []sdk.Mark{{At: 4}}}, "inside a character"},
		{sdk.Document{Marks: []sdk.Mark{{Row: -1}}}, "negative"},
		{sdk.Document{Metadata: map[string]any{"tags": "a"}}, "tags"},
		{sdk.Document{Metadata: map[string]any{"tags": []any{1.0}}}, "tags"},
		{sdk.Document{Image: &sdk.Image{MediaType: "image/png"}}, "picture"},
		{sdk.Document{Image: &sdk.Image{MediaType: "text/html", Data: []byte("x")}}, "picture"},
		{sdk.Document{Key: "first"}, `two documents have the key "first"`},
	} {
		c.doc.Text = sample
		wantPhrase(t, c.doc, checkDocuments([]sdk.Document{{Key: "first"}, c.doc}), c.phrase)
	}
}

func TestCheckDefinitions(t *testing.T) {
	named := func(start, end int, scope ...string) sdk.Definition {
		return sdk.Definition{Name: "a", Scope: scope, Range: span(start, end), NameAt: start}
	}
	longScope := strings.Split(strings.Repeat("s", sdk.MaxPath-1), "")
	for phrase, definitions := range map[string][]sdk.Definition{
		"": {named(0, 8), named(0, 8, longScope...), named(0, 2), named(6, 8), named(8, 13)},

		"definition 0 runs from 0":      {named(0, 14)},
		"has an empty name":             {named(0, 2, "")},
		"outside its range":             {named(2, 2)},
		"inside a character":            {{Name: "a", Range: span(0, 8), NameAt: 4}},
		"in order of start":             {named(6, 8), named(0, 2)},
		"starts inside definition 0":    {named(0, 7), named(1, 2), named(6, 8)},
		"the outer one first":           {named(0, 2), named(0, 8)},
		"definition 1 has a path of 33": {named(0, 8, longScope...), named(1, 2)},
	} {
		doc := sdk.Document{Text: sample, Definitions: definitions}
		wantPhrase(t, definitions, checkDocuments([]sdk.Document{doc}), phrase)
	}
}

func TestCheckChunks(t *testing.T) {
	for phrase, chunks := range map[string][]sdk.Range{
		"":                    {span(0, 8), span(6, 13)},
		"chunk 0 is empty":    {span(2, 2)},
		"chunk 1 starts at 0": {span(0, 5), span(0, 8)},
		"splits a character":  {span(4, 8)},
	} {
		wantPhrase(t, chunks, checkPieces("chunk", sample, chunks), phrase)
	}
	var suffixes []sdk.Range
	for i := range 2000 {
		suffixes = append(suffixes, span(i, 2000))
	}
	wantPhrase(t, "every suffix", checkPieces("chunk", strings.Repeat("x", 2000), suffixes), "reduce their overlap")
}

func TestCheckWindows(t *testing.T) {
	text := sdk.Input{Text: sample}
	picture := sdk.Input{Image: &sdk.Image{}}
	for _, c := range []struct {
		input  sdk.Input
		ranges []sdk.Range
		phrase string
	}{
		{text, []sdk.Range{span(0, 5), span(6, 13)}, ""},
		{text, []sdk.Range{span(0, 13), span(6, 8)}, ""},
		{sdk.Input{Text: " \n"}, []sdk.Range{{}}, ""},
		{sdk.Input{Text: " \n"}, []sdk.Range{span(0, 2)}, ""},
		{picture, []sdk.Range{{}}, ""},
		{text, nil, "neither windows nor an error"},
		{text, []sdk.Range{{}}, "window 0 is empty"},
		{text, []sdk.Range{span(1, 13)}, "from 0 to 1"},
		{text, []sdk.Range{span(0, 5), span(9, 13)}, "from 5 to 9"},
		{text, []sdk.Range{span(0, 8)}, "from 8 to 13"},
		{picture, []sdk.Range{{}, {}}, "one window"},
	} {
		var windows []sdk.Window
		for _, r := range c.ranges {
			windows = append(windows, sdk.Window{Range: r})
		}
		wantPhrase(t, c, checkWindows(c.input, windows), c.phrase)
	}
}

func TestNormalize(t *testing.T) {
	for _, x := range []float32{2, math.MaxFloat32, math.SmallestNonzeroFloat32} {
		vector := []float32{0, -x}
		if err := normalize([]sdk.Window{{Vector: vector}}, 2); err != nil || !slices.Equal(vector, []float32{0, -1}) {
			t.Errorf("%v: got %v, %v", x, vector, err)
		}
	}
	for phrase, vector := range map[string][]float32{
		"zeros":        {0, 0},
		"infinity":     {1, float32(math.Inf(-1))},
		"0 dimensions": nil,
	} {
		wantPhrase(t, vector, normalize([]sdk.Window{{Vector: vector}}, 2), phrase)
	}
}

func TestCheckDescription(t *testing.T) {
	with := func(settings ...sdk.Setting) []sdk.Chunker {
		return []sdk.Chunker{{Info: sdk.Info{Name: "a", Settings: settings}}}
	}
	for phrase, chunkers := range map[string][]sdk.Chunker{
		"":                               with(sdk.Setting{Name: "a", Type: sdk.Integer, Default: 1.0}),
		`chunker name "a" is used twice`: append(with(), with()...),
		`setting name "b" is used twice`: with(sdk.Setting{Name: "b"}, sdk.Setting{Name: "b"}),
		`setting name "a.b" is not`:      with(sdk.Setting{Name: "a.b"}),
		`the range of "b"`:               with(sdk.Setting{Name: "b", Range: []float64{1}}),
		`the default of "b" must be`:     with(sdk.Setting{Name: "b", Type: sdk.Integer, Default: "many"}),
	} {
		m := sdk.Module{Name: "a", Version: "1", Chunkers: chunkers, Loaders: []sdk.Loader{{Info: sdk.Info{Name: "a"}}}}
		wantPhrase(t, chunkers, checkDescription(&m), phrase)
	}
}

func TestDefaultTimeoutGrowsWithTheRequest(t *testing.T) {
	got := []time.Duration{
		Limits{}.timeout(100, parserTimePerMiB).length,
		Limits{}.timeout(100<<20, parserTimePerMiB).length,
		Limits{Timeout: time.Second}.timeout(100<<20, parserTimePerMiB).length,
	}
	if want := []time.Duration{30 * time.Second, 1030 * time.Second, time.Second}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
