//go:build cgo

package onnx

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
)

func TestCLIPMatchesTransformers(t *testing.T) {
	folder, err := filepath.Abs("testdata/clip")
	testenv.Must(t, err)
	needRuntime(t)
	e := clipEmbedder()
	settings := sdk.Settings{"model": folder}
	_, _, err = fetch(e, settings)
	testenv.Must(t, err)
	var expected []struct {
		Text, Picture string
		Vector        []float32
	}
	testenv.Must(t, readJSON(filepath.Join(folder, "expected.json"), &expected))
	for _, want := range expected {
		input := sdk.Input{Text: want.Text}
		if want.Picture != "" {
			input.Image = new(sdk.Image)
			input.Image.Data, err = os.ReadFile(filepath.Join(folder, want.Picture))
			testenv.Must(t, err)
		}
		got, err := e.Embed(settings, sdk.Passage, []sdk.Input{input})
		if err != nil || got[0].Err != nil {
			t.Fatal(err, got)
		}
		if c := cosine(got[0].Windows[0].Vector, want.Vector); !(c > 0.999) {
			t.Errorf("%q%s: the cosine is %v", want.Text, want.Picture, c)
		}
	}
	long := strings.Repeat("car ", 200)
	got, err := e.Embed(settings, sdk.Query, []sdk.Input{{Text: long}})
	if w := got[0].Windows; err != nil || len(w) != 3 || w[2].End != len(long) {
		t.Errorf("%d windows, %v", len(w), err)
	}
}

func TestCLIPUsesQuantizedFilesOnlyWhenAsked(t *testing.T) {
	needRuntime(t)
	dir := t.TempDir()
	testenv.Must(t, os.CopyFS(dir, os.DirFS("testdata/clip")))
	idAt := func(p precision) string {
		model, _, err := fetch(clipEmbedder(), sdk.Settings{"model": dir, "precision": string(p)})
		testenv.Must(t, err)
		return model.ID
	}
	before := idAt("")
	for _, half := range []string{"text", "vision"} {
		graph := filepath.Join(dir, "onnx", half+"_model")
		data, err := os.ReadFile(graph + ".onnx")
		testenv.Must(t, err)
		const emptyComment = "\x32\x00"
		testenv.Write(t, graph+"_quantized.onnx", emptyComment+string(data))
	}
	if idAt("") != before || idAt(full) != before || idAt(quantized) == before {
		t.Error("the ID does not follow the precision alone")
	}
}
