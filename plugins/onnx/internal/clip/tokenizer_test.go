package clip

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

func TestIDsEqualHuggingFaces(t *testing.T) {
	vocabulary, err := os.ReadFile("../../testdata/clip/tokenizer.json")
	data, dataErr := os.ReadFile("../../testdata/clip/expected.json")
	tokens, parseErr := parseTokenizer(vocabulary)
	var expected []struct {
		Text string
		IDs  []int64
	}
	testenv.Must(t, errors.Join(err, dataErr, parseErr, json.Unmarshal(data, &expected)))
	for _, want := range expected {
		if got, _ := tokens.take(want.Text, 0); want.IDs != nil && !slices.Equal(got, want.IDs) {
			t.Errorf("%q: got %v, want %v", want.Text, got, want.IDs)
		}
	}
}
