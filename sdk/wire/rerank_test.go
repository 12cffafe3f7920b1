package wire

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/anole/anole/sdk"
)

func anyValue(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{
		rapid.String().AsAny(), rapid.Float64().AsAny(), rapid.Bool().AsAny(), rapid.Just[any](nil),
	}
	if depth > 0 {
		inner := anyValue(depth - 1)
		lists := rapid.SliceOfN(inner, 0, 3)
		objects := rapid.MapOfN(rapid.String(), inner, 0, 3)
		choices = append(choices, lists.AsAny(), objects.AsAny())
	}
	return rapid.OneOf(choices...)
}

var (
	anyValues  = rapid.MapOfN(rapid.String(), anyValue(2), 0, 3)
	anyNumbers = rapid.MapOfN(rapid.String(), rapid.Float64(), 0, 3)
)

func anyCandidate(t *rapid.T) sdk.Candidate {
	text := func() string { return rapid.String().Draw(t, "text") }
	return sdk.Candidate{
		Text: text(), Title: text(), Source: string(rapid.SliceOf(rapid.Byte()).Draw(t, "source")), ContentType: text(),
		Headings: rapid.SliceOfN(rapid.String(), 0, 3).Draw(t, "headings"),
		Metadata: anyValues.Draw(t, "metadata"),
		Modified: time.Unix(0, rapid.Int64().Draw(t, "modified")).UTC(),
		Score:    rapid.Float64().Draw(t, "score"),
		Scores:   anyNumbers.Draw(t, "scores"),
	}
}

func TestScannerReadsEveryRequestAsEncodingJSONDoes(t *testing.T) {
	fields := reflect.TypeFor[sdk.Candidate]().NumField() + reflect.TypeFor[sdk.Search]().NumField()
	if fields != 11 {
		t.Error("a field has come or gone: add it to the scanner and to this test, or every call takes the slow way")
	}
	rapid.Check(t, func(t *rapid.T) {
		search := &sdk.Search{Query: rapid.String().Draw(t, "query"), Now: time.Unix(1e9, 5).UTC()}
		header := Header{Plugin: "p", Settings: anyValues.Draw(t, "settings"), Search: search}
		message, err := Rerank.Request(header, rapid.SliceOfN(rapid.Custom(anyCandidate), 0, 3).Draw(t, "items"))
		if err != nil {
			t.Fatal(err)
		}
		line, _, _ := bytes.Cut(message, []byte{'\n'})
		var want request[candidate]
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatal(err)
		}
		got, ok := scanRerankRequest(line)
		if !ok || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\n got %+v, %v\nwant %+v", line, got, ok, want)
		}
		cut := line[:rapid.IntRange(0, len(line)-1).Draw(t, "cut")]
		if _, ok := scanRerankRequest(cut); ok {
			t.Fatalf("it accepted %s", cut)
		}
	})
}

func TestScannerLeavesWhatItDoesNotKnow(t *testing.T) {
	for _, line := range []string{
		`{"plugin": "p"}`, `{"later":1}`, `{"items":[{"later":1}]}`, `{"items":null}`, `{"plugin":"\ud83e\udd8e\/"}`,
	} {
		if _, ok := scanRerankRequest([]byte(line)); ok {
			t.Errorf("it accepted %s", line)
		}
	}
}

func TestPrintedReplyReadsBackTheSame(t *testing.T) {
	plainParts := rapid.MapOfN(rapid.StringMatching(`[a-z_-]*`), rapid.Float64(), 1, 3)
	anyScore := rapid.Custom(func(t *rapid.T) score {
		parts := rapid.OneOf(plainParts, rapid.Just[map[string]float64](nil)).Draw(t, "parts")
		return score{Value: new(rapid.Float64().Draw(t, "score")), Parts: parts}
	})
	rapid.Check(t, func(t *rapid.T) {
		want := reply[score]{Items: rapid.SliceOfN(anyScore, 1, 3).Draw(t, "items")}
		line, ok := printRerankReply(want)
		var got reply[score]
		err := json.Unmarshal(line, &got)
		if !ok || err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: %v, %v", line, ok, err)
		}
	})
	for _, odd := range []score{{}, {Value: new(math.NaN())}, {Value: new(1.0), Parts: map[string]float64{`"`: 1}}} {
		if line, ok := printRerankReply(reply[score]{Items: []score{odd}}); ok {
			t.Errorf("it printed %s", line)
		}
	}
}
