package onnx

import (
	"slices"
	"testing"

	"github.com/anole/anole/sdk"
)

func TestPrefixesReplaceTheModelsPrompts(t *testing.T) {
	model := tiny(t, "bert")
	own := sdk.Settings{"model": model}
	same := sdk.Settings{"model": model, "query_prefix": "ask: "}
	swapped := sdk.Settings{"model": model, "query_prefix": "tell: ", "passage_prefix": "ask: "}
	none := sdk.Settings{"model": model, "passage_prefix": ""}

	id := inspect(t, own).ID
	if inspect(t, same).ID != id || inspect(t, swapped).ID == id || inspect(t, none).ID == id {
		t.Error("the ID does not follow the prompts in force")
	}
	e := newWorker()
	text := sdk.Input{Text: "check valve"}
	got := embedOne(t, e, swapped, sdk.Passage, text)[0].Vector
	want := embedOne(t, e, own, sdk.Query, text)[0].Vector
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAPrefixReachesAStockModel(t *testing.T) {
	needModel(t)
	settings := sdk.Settings{"query_prefix": "find: "}
	got := embedOne(t, newWorker(), settings, sdk.Query, sdk.Input{Text: "keys"})[0].Vector
	want := embedOne(t, shared, nil, sdk.Query, sdk.Input{Text: "find: keys"})[0].Vector
	if !(cosine(got, want) > 0.999) {
		t.Errorf("the cosine is %v", cosine(got, want))
	}
}
