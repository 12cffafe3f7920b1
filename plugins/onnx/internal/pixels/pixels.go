// Package pixels turns a picture into a model's input, as Hugging Face's image processors do.
package pixels

import (
	"bytes"
	"image"
	_ "image/jpeg" // each registers its format
	_ "image/png"

	"golang.org/x/image/draw"

	"github.com/anole/anole/sdk"
)

// maxPixels bounds what is decoded outside a sandbox. Loaders send far less.
const maxPixels = 16 << 20

// Recipe says how. The result is a square of Side pixels.
type Recipe struct {
	Side int
	// Shortest is what the shorter side is scaled to, before the middle is cut out.
	Shortest  int
	Bicubic   bool
	Mean, Std [3]float32
}

// Read returns the red plane, then the green and the blue.
func (r Recipe) Read(picture sdk.Image) ([]float32, error) {
	size, _, err := image.DecodeConfig(bytes.NewReader(picture.Data))
	if err == nil && (size.Width*size.Height > maxPixels || size.Width*size.Height == 0) {
		return nil, sdk.Errorf(sdk.TooLarge, "the picture has %d by %d pixels; its loader should scale it down", size.Width, size.Height)
	}
	from, _, err := image.Decode(bytes.NewReader(picture.Data))
	if err != nil {
		return nil, sdk.Errorf(sdk.Unsupported, "the picture is not a whole JPEG or PNG: %v", err)
	}
	// Of a mere strip, only the middle is scaled: the rest would be cut off anyway.
	shorter := min(size.Width, size.Height)
	if longest := 16 * shorter; max(size.Width, size.Height) > longest {
		strip := image.NewRGBA(image.Rect(0, 0, min(size.Width, longest), min(size.Height, longest)))
		draw.Draw(strip, strip.Rect, from, from.Bounds().Size().Sub(strip.Rect.Max).Div(2), draw.Src)
		from = strip
	}
	scaled := from.Bounds().Size().Mul(r.Shortest).Div(shorter)
	kernel := draw.BiLinear
	if r.Bicubic {
		kernel = draw.CatmullRom
	}
	square := image.NewRGBA(image.Rect(0, 0, r.Side, r.Side))
	kernel.Scale(square, image.Rectangle{Max: scaled}.Sub(scaled.Sub(square.Rect.Max).Div(2)), from, from.Bounds(), draw.Src, nil)
	plane := r.Side * r.Side
	values := make([]float32, 3*plane)
	for i := range values {
		channel := i / plane
		values[i] = (float32(square.Pix[4*(i%plane)+channel])/255 - r.Mean[channel]) / r.Std[channel]
	}
	return values, nil
}
