// Package picture is the stock loader for JPEG, PNG, GIF and WebP. It gives the
// host a small upright copy, which is all that models and clients ever see.
package picture

import (
	"bytes"
	"image"
	_ "image/gif" // registers its format
	"image/jpeg"
	_ "image/png" // registers its format
	"math"

	_ "golang.org/x/image/webp" // registers its format

	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/sdk"
)

const (
	longestSide = 1024
	photoSide   = 640
	// largestCopy lets ten hits, in base64, fit a reply of a megabyte.
	largestCopy = 68_000
)

// Loader returns the "image" loader.
func Loader() sdk.Loader {
	return sdk.Loader{
		Info: sdk.Info{Name: "image", Version: "1", Description: "JPEG, PNG, GIF and WebP, in multimodal mode.", Settings: []sdk.Setting{
			{Name: "max_megapixels", Type: sdk.Integer, Default: 64, Range: []float64{1, 1000}, Description: "A larger picture is refused before it is decoded."},
		}},
		Match:   []string{"*.jpg", "*.jpeg", "*.jfif", "*.png", "*.gif", "*.webp"},
		Seconds: 120,
		Load:    load,
	}
}

func load(settings sdk.Settings, file sdk.File) ([]sdk.Document, error) {
	data := firstFrame(file.Data)
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	if format == "" {
		if len(data) > 12 && string(data[4:8]) == "ftyp" {
			return nil, sdk.Errorf(sdk.Unsupported, "the picture is HEIC or AVIF, which cannot be read; save it as JPEG")
		}
		return nil, decode.Mistaken(data, "a picture", ".txt")
	}
	if most := settings.Int("max_megapixels"); int64(size.Width)*int64(size.Height) > int64(most)*1e6 {
		return nil, sdk.Errorf(sdk.TooLarge, "too large: %d by %d pixels, and the limit is %d megapixels; raise the loader's setting max_megapixels", size.Width, size.Height, most)
	}
	var whole image.Image
	if err == nil {
		whole, _, err = image.Decode(bytes.NewReader(data))
	}
	if err != nil || whole.Bounds().Empty() {
		return nil, sdk.Errorf(sdk.Damaged, "the picture is damaged or cut short, or a rare kind of %s (%v)", format, err)
	}
	turn := orientation(file.Data)
	if turn >= 5 {
		size.Width, size.Height = size.Height, size.Width
	}
	// A photograph seldom fits at the full size, which is for diagrams and screenshots.
	side := longestSide
	if format == "jpeg" {
		side = photoSide
	}
	var small bytes.Buffer
	for at := upright(shrink(whole, side), turn); ; {
		if err := jpeg.Encode(&small, at, &jpeg.Options{Quality: 72}); err != nil {
			return nil, err
		} else if small.Len() <= largestCopy {
			break
		}
		at = shrink(at, int(0.92*math.Sqrt(largestCopy/float64(small.Len()))*float64(max(at.Rect.Dx(), at.Rect.Dy()))))
		small.Reset()
	}
	return []sdk.Document{{
		ContentType: "image", Image: &sdk.Image{MediaType: "image/jpeg", Data: small.Bytes()},
		Metadata: map[string]any{"width": size.Width, "height": size.Height, "format": format, "size": len(file.Data)},
	}}, nil
}
