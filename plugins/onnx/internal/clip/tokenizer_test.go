package clip

import (
	"slices"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

func TestIDsEqualHuggingFaces(t *testing.T) {
	tokens, err := readTokenizer("../../testdata/clip/tokenizer.json")
	testenv.Must(t, err)
	var expected []struct {
		Text string
		IDs  []int64
	}
	testenv.Must(t, readJSON("../../testdata/clip/expected.json", &expected))
	for _, want := range expected {
		got, _ := tokens.nextWindow(want.Text, 0)
		if want.IDs != nil && !slices.Equal(got, want.IDs) {
			t.Errorf("%q: got %v, want %v", want.Text, got, want.IDs)
		}
	}
}
