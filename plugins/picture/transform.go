package picture

import (
	"image"

	"golang.org/x/image/draw"
)

// maxAveragedSide is the longest side of a picture that is scaled by averaging all its pixels, which keeps thin lines
// and small print. That needs 32 bytes for each source row and output column, or up to 134 MB at this size. A larger
// picture is first sampled down to twice its final size, which is quick and needs no such buffer.
const maxAveragedSide = 4096

// fit returns the bounds of a picture that is scaled down, if need be, until neither side is longer than side.
func fit(picture image.Image, side int) image.Rectangle {
	size := picture.Bounds().Size()
	size = size.Mul(side).Div(max(size.X, size.Y, side))
	return image.Rect(0, 0, max(1, size.X), max(1, size.Y))
}

// shrink returns a copy of a picture on a white background, with neither side longer than side.
func shrink(picture image.Image, side int) *image.RGBA {
	out := image.NewRGBA(fit(picture, side))
	draw.Draw(out, out.Rect, image.White, image.Point{}, draw.Src)
	if out.Rect.Size() == picture.Bounds().Size() {
		draw.Draw(out, out.Rect, picture, picture.Bounds().Min, draw.Over)
		return out
	}

	if fit(picture, maxAveragedSide).Size() != picture.Bounds().Size() {
		twice := fit(picture, 2*side)
		sampled := image.NewRGBA(twice)
		draw.ApproxBiLinear.Scale(sampled, twice, picture, picture.Bounds(), draw.Src, nil)
		picture = sampled
	}
	draw.BiLinear.Scale(out, out.Rect, picture, picture.Bounds(), draw.Over, nil)
	return out
}

// An orientation says how a picture must be mirrored, and then transposed, to be upright.
type orientation struct{ mirrorsX, mirrorsY, swapsAxes bool }

// orientations has the meaning of each value of EXIF's orientation tag.
var orientations = map[uint16]orientation{
	1: {},
	2: {mirrorsX: true},
	3: {mirrorsX: true, mirrorsY: true},
	4: {mirrorsY: true},
	5: {swapsAxes: true},
	6: {swapsAxes: true, mirrorsY: true},
	7: {swapsAxes: true, mirrorsX: true, mirrorsY: true},
	8: {swapsAxes: true, mirrorsX: true},
}

// apply returns the upright picture.
func (o orientation) apply(picture *image.RGBA) *image.RGBA {
	if o == (orientation{}) {
		return picture
	}
	size := picture.Rect.Size()
	bounds := picture.Rect
	if o.swapsAxes {
		bounds = image.Rect(0, 0, size.Y, size.X)
	}
	out := image.NewRGBA(bounds)
	for y := range size.Y {
		for x := range size.X {
			to := image.Pt(x, y)
			if o.mirrorsX {
				to.X = size.X - 1 - x
			}
			if o.mirrorsY {
				to.Y = size.Y - 1 - y
			}
			if o.swapsAxes {
				to = image.Pt(to.Y, to.X)
			}
			out.SetRGBA(to.X, to.Y, picture.RGBAAt(x, y))
		}
	}
	return out
}
