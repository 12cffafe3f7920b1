// Package pixels turns a picture into a model's input, as Hugging Face's image processors do.
package pixels

import (
	"bytes"
	"image"
	_ "image/jpeg" // registers its format
	_ "image/png"  // registers its format

	"golang.org/x/image/draw"

	"github.com/anole/anole/sdk"
)

// maxPixels bounds what is decoded outside a sandbox. Loaders send far less.
const maxPixels = 16 << 20

// maxAspectRatio is the longest shape that is scaled as a whole.
const maxAspectRatio = 16

// A Preprocessor scales a picture, crops its centre, and normalizes each channel.
type Preprocessor struct {
	// Side is that of the resulting square, in pixels.
	Side int
	// Shortest is what the shorter side is scaled to, before the centre is cropped.
	Shortest int
	// Bicubic chooses bicubic interpolation over bilinear.
	Bicubic   bool
	Mean, Std [3]float32
}

// Read returns the red plane, then the green and the blue.
func (p Preprocessor) Read(picture sdk.Image) ([]float32, error) {
	decoded, err := decode(picture.Data)
	if err != nil {
		return nil, err
	}
	square := p.scaleAndCrop(trimEnds(decoded))
	plane := p.Side * p.Side
	values := make([]float32, 3*plane)
	for i := range values {
		channel := i / plane
		intensity := float32(square.Pix[4*(i%plane)+channel]) / 255
		values[i] = (intensity - p.Mean[channel]) / p.Std[channel]
	}
	return values, nil
}

func decode(data []byte) (image.Image, error) {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	area := size.Width * size.Height
	if err == nil && (area > maxPixels || area == 0) {
		return nil, sdk.Errorf(sdk.TooLarge,
			"the picture has %d by %d pixels; its loader should scale it down", size.Width, size.Height)
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, sdk.Errorf(sdk.Unsupported, "the picture is not a whole JPEG or PNG: %v", err)
	}
	return decoded, nil
}

// trimEnds returns the middle of a very long strip. Scaling its ends would take much memory, only to crop them later.
func trimEnds(picture image.Image) image.Image {
	size := picture.Bounds().Size()
	longest := maxAspectRatio * min(size.X, size.Y)
	if max(size.X, size.Y) <= longest {
		return picture
	}
	middle := image.NewRGBA(image.Rect(0, 0, min(size.X, longest), min(size.Y, longest)))
	draw.Draw(middle, middle.Rect, picture, size.Sub(middle.Rect.Max).Div(2), draw.Src)
	return middle
}

func (p Preprocessor) scaleAndCrop(picture image.Image) *image.RGBA {
	kernel := draw.BiLinear
	if p.Bicubic {
		kernel = draw.CatmullRom
	}
	size := picture.Bounds().Size()
	scaled := size.Mul(p.Shortest).Div(min(size.X, size.Y))
	square := image.NewRGBA(image.Rect(0, 0, p.Side, p.Side))
	// The scaled picture is centred on the square, which clips the rest.
	overhang := scaled.Sub(square.Rect.Max).Div(2)
	kernel.Scale(square, image.Rectangle{Max: scaled}.Sub(overhang), picture, picture.Bounds(), draw.Src, nil)
	return square
}
