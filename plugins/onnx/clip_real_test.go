//go:build cgo

package onnx

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"slices"
	"testing"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
)

// drawing returns a shape in one colour on white. The shape is given by whether it covers a point, counted from the
// middle of the picture.
func drawing(t *testing.T, ink color.RGBA, covers func(x, y int) bool) sdk.Input {
	const side = 256
	canvas := image.NewRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			canvas.Set(x, y, color.White)
			if covers(x-side/2, y-side/2) {
				canvas.Set(x, y, ink)
			}
		}
	}
	var data bytes.Buffer
	testenv.Must(t, png.Encode(&data, canvas))
	return sdk.Input{Image: &sdk.Image{Data: data.Bytes()}}
}

// This test downloads CLIP at both precisions, 760 MB in all:
//
//	ANOLE_TEST_CLIP=Xenova/clip-vit-base-patch32 go test ./plugins/onnx -run RealCLIP -v
func TestRealCLIPMatchesPicturesWithTheirWords(t *testing.T) {
	model := os.Getenv("ANOLE_TEST_CLIP")
	if model == "" {
		t.Skip("set ANOLE_TEST_CLIP to the name or the folder of a real CLIP")
	}
	circle := func(x, y int) bool { return x*x+y*y < 90*90 }
	square := func(x, y int) bool { return max(x, -x, y, -y) < 80 }
	triangle := func(x, y int) bool { return y < 80 && 2*max(x, -x) < y+90 }
	chessboard := func(x, y int) bool { return (x>>5+y>>5)&1 == 0 }
	pairs := []struct {
		words   string
		picture sdk.Input
	}{
		{"a red circle", drawing(t, color.RGBA{R: 220, A: 255}, circle)},
		{"a blue square", drawing(t, color.RGBA{B: 220, A: 255}, square)},
		{"a green triangle", drawing(t, color.RGBA{G: 160, A: 255}, triangle)},
		{"a black and white chessboard", drawing(t, color.RGBA{A: 255}, chessboard)},
	}
	for _, p := range []precision{full, quantized} {
		t.Run(string(p), func(t *testing.T) {
			e := clipEmbedder()
			settings := sdk.Settings{"model": model, "precision": string(p)}
			_, _, err := fetch(e, settings)
			testenv.Must(t, err)
			var pictures [][]float32
			for _, pair := range pairs {
				pictures = append(pictures, embedOne(t, e, settings, sdk.Passage, pair.picture)[0].Vector)
			}
			for i, pair := range pairs {
				query := embedOne(t, e, settings, sdk.Query, sdk.Input{Text: pair.words})[0].Vector
				var cosines []float64
				for _, picture := range pictures {
					cosines = append(cosines, cosine(query, picture))
				}
				t.Logf("%q has the cosines %.3f", pair.words, cosines)
				if cosines[i] != slices.Max(cosines) {
					t.Errorf("%q is not nearest to its own picture", pair.words)
				}
			}
		})
	}
}
