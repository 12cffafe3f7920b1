// Package picture is the stock loader for JPEG, PNG, GIF and WebP. It gives the host a small upright copy, which is all
// that models and clients ever see. transform.go scales and turns the picture, and containers.go reads what the
// decoders leave out.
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
	// diagramSide is the longest side of a copy, in pixels. It keeps the text of a diagram or a screenshot legible.
	diagramSide = 1024
	// photoSide takes its place for a JPEG, since a photograph of that size would seldom fit in maxCopyBytes.
	photoSide = 640
	// maxCopyBytes lets ten hits, in base64, fit a reply of a megabyte.
	maxCopyBytes = 68_000
	jpegQuality  = 72
)

// Loader returns the "image" loader.
func Loader() sdk.Loader {
	maxMegapixels := sdk.Setting{
		Name: "max_megapixels", Type: sdk.Integer, Default: 64, Range: []float64{1, 1000},
		Description: "A larger picture is refused before it is decoded.",
	}
	return sdk.Loader{
		Info: sdk.Info{
			Name:        "image",
			Version:     "1",
			Description: "JPEG, PNG, GIF and WebP, in multimodal mode.",
			Settings:    []sdk.Setting{maxMegapixels},
		},
		Match:   []string{"*.jpg", "*.jpeg", "*.jfif", "*.png", "*.gif", "*.webp"},
		Seconds: 120,
		Load:    load,
	}
}

func load(settings sdk.Settings, file sdk.File) ([]sdk.Document, error) {
	data := firstFrame(file.Data)
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	if format == "" {
		return nil, unknownFormat(data)
	}
	limit := settings.Int("max_megapixels")
	if int64(size.Width)*int64(size.Height) > int64(limit)*1e6 {
		return nil, sdk.Errorf(sdk.TooLarge,
			"too large: %d by %d pixels, and the limit is %d megapixels; raise the loader's setting max_megapixels",
			size.Width, size.Height, limit)
	}

	var whole image.Image
	if err == nil {
		whole, _, err = image.Decode(bytes.NewReader(data))
	}
	if err != nil || whole.Bounds().Empty() {
		return nil, sdk.Errorf(sdk.Damaged,
			"the picture is damaged or cut short, or a rare kind of %s (%v)", format, err)
	}

	side := diagramSide
	if format == "jpeg" {
		side = photoSide
	}
	turn := orientationOf(file.Data)
	small, err := encodeSmall(turn.apply(shrink(whole, side)))
	if err != nil {
		return nil, err
	}
	if turn.swapsAxes {
		size.Width, size.Height = size.Height, size.Width
	}
	return []sdk.Document{{
		ContentType: "image",
		Image:       &sdk.Image{MediaType: "image/jpeg", Data: small},
		Metadata: map[string]any{
			"width": size.Width, "height": size.Height, "format": format, "size": len(file.Data),
		},
	}}, nil
}

func unknownFormat(data []byte) error {
	if len(data) > 12 && string(data[4:8]) == "ftyp" {
		return sdk.Errorf(sdk.Unsupported, "the picture is HEIC or AVIF, which cannot be read; save it as JPEG")
	}
	return decode.Mistaken(data, "a picture", ".txt")
}

// encodeSmall returns a picture as a JPEG, and shrinks it further until that fits in maxCopyBytes.
func encodeSmall(picture *image.RGBA) ([]byte, error) {
	for {
		var encoded bytes.Buffer
		err := jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: jpegQuality})
		if err != nil || encoded.Len() <= maxCopyBytes {
			return encoded.Bytes(), err
		}
		// The size of a JPEG roughly follows its area. With the margin, the next attempt is usually the last.
		const margin = 0.92
		scale := margin * math.Sqrt(maxCopyBytes/float64(encoded.Len()))
		side := max(picture.Rect.Dx(), picture.Rect.Dy())
		picture = shrink(picture, int(scale*float64(side)))
	}
}
