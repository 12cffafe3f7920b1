package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

var defaults = sdk.Settings{"max_megapixels": 64}

func stored(t *testing.T, data []byte) (sdk.Document, image.Image) {
	docs, err := load(defaults, sdk.File{Data: data})
	testenv.Must(t, err)
	small, err := jpeg.Decode(bytes.NewReader(docs[0].Image.Data))
	testenv.Must(t, err)
	return docs[0], small
}

func isBright(c color.Color) bool {
	r, _, _, _ := c.RGBA()
	return r > 0x8000
}

// turned is a black JPEG, 64 by 32 as stored, whose first corner is white.
func turned(orientation byte) []byte {
	picture := image.NewGray(image.Rect(0, 0, 64, 32))
	draw.Draw(picture, image.Rect(0, 0, 8, 8), image.White, image.Point{}, draw.Src)
	var data bytes.Buffer
	_ = jpeg.Encode(&data, picture, nil)
	const segment = "\xff\xe1\x00\x1eExif\x00\x00"
	const tiffHeader = "II*\x00\x08\x00\x00\x00"
	const directory = "\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00"
	exif := segment + tiffHeader + directory + string(rune(orientation)) + "\x00\x00\x00"
	return slices.Insert(data.Bytes(), 2, []byte(exif)...)
}

func TestPicturesAreStoredUpright(t *testing.T) {
	// For each orientation from 1 to 8, EXIF defines where the stored picture's first corner belongs.
	for i, corner := range []image.Point{{0, 0}, {63, 0}, {63, 31}, {0, 31}, {0, 0}, {31, 0}, {31, 63}, {0, 63}} {
		doc, small := stored(t, turned(byte(i+1)))
		width := 64 >> (i / 4)
		if doc.Metadata["width"] != width || small.Bounds().Dx() != width || !isBright(small.At(corner.X, corner.Y)) {
			t.Errorf("orientation %d: %v, %v", i+1, doc.Metadata, small.Bounds())
		}
	}
}

func TestCopiesAreSmallAndOpaque(t *testing.T) {
	noise := image.NewNRGBA(image.Rect(0, 0, 1200, 900))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix[100*noise.Stride:])
	var data bytes.Buffer
	testenv.Must(t, png.Encode(&data, noise))
	doc, small := stored(t, data.Bytes())
	if len(doc.Image.Data) > maxCopyBytes || !isBright(small.At(0, 0)) || doc.Metadata["format"] != "png" {
		t.Errorf("%d bytes, %v", len(doc.Image.Data), doc.Metadata)
	}
}

func TestShrinkingAveragesFineDetail(t *testing.T) {
	for _, side := range []int{150, 390} {
		stripes := image.NewGray(image.Rect(0, 0, side, side))
		for i := 0; i < len(stripes.Pix); i += 2 {
			stripes.Pix[i] = 0xff
		}
		small := shrink(stripes, 100)
		for x := 1; x < 99; x++ {
			grey := small.RGBAAt(x, 50).R
			if grey < 0x40 || grey > 0xc0 {
				t.Fatalf("stripes of %d pixels have the grey %d at %d", side, grey, x)
			}
		}
	}
}

func TestAVeryLargePictureKeepsItsShapeAndContent(t *testing.T) {
	tall := image.NewGray(image.Rect(0, 0, 80, 2*maxAveragedSide))
	draw.Draw(tall, image.Rect(0, 0, 80, maxAveragedSide), image.White, image.Point{}, draw.Src)
	small := shrink(tall, 1024)
	if small.Rect.Size() != image.Pt(10, 1024) || !isBright(small.At(5, 510)) || isBright(small.At(5, 514)) {
		t.Errorf("got %v, with %v above %v", small.Rect, small.At(5, 510), small.At(5, 514))
	}
}

func TestRefusalsAreTrue(t *testing.T) {
	loadtest.Refused(t, Loader(), "huge", "GIF89a\xff\xff\xff\xff\x00\x00\x00", sdk.TooLarge)
	loadtest.Refused(t, Loader(), "cut", string(turned(1)[:300]), sdk.Damaged)
	loadtest.Refused(t, Loader(), "phone", "\x00\x00\x00\x18ftypheic\x00\x00", sdk.Unsupported)
}

func FuzzContainers(f *testing.F) {
	f.Add(turned(6)[:64])
	f.Add([]byte("RIFF\x30\x00\x00\x00WEBPANMF\x19\x00\x00\x000123456789abcdefALPH\x01\x00\x00\x00x\x00" +
		"EXIF\x0a\x00\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01"))
	f.Add([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\x0aeXIfMM\x00*\x00\x00\x00\x08\x00\x01"))
	f.Fuzz(func(t *testing.T, data []byte) {
		orientationOf(data) // It must not panic.
		still := firstFrame(data)
		if len(still) > len(data)+32 {
			t.Errorf("%d bytes became %d", len(data), len(still))
		}
	})
}
