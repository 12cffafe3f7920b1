package picture

import (
	"image"
	"image/draw"
)

// shrink returns a picture on white, no longer than side either way. Each pixel is
// the mean of those that it stands for, taken a row at a time to spare memory.
func shrink(from image.Image, side int) *image.RGBA {
	b := from.Bounds()
	longest := max(b.Dx(), b.Dy(), side)
	out := image.NewRGBA(image.Rect(0, 0, max(1, b.Dx()*side/longest), max(1, b.Dy()*side/longest)))
	if _, opaque := from.(*image.YCbCr); opaque && longest == side {
		draw.Draw(out, out.Rect, from, b.Min, draw.Src)
		return out
	}
	width, height := out.Rect.Dx(), out.Rect.Dy()
	row, sums := image.NewRGBA(image.Rect(0, 0, b.Dx(), 1)), make([]int, 4*width)
	for y := range height {
		clear(sums)
		for source := y * b.Dy() / height; source < (y+1)*b.Dy()/height; source++ {
			draw.Draw(row, row.Rect, from, image.Pt(b.Min.X, b.Min.Y+source), draw.Src)
			at := 0
			for x := range width {
				sum := sums[4*x:][:4]
				for end := (x + 1) * b.Dx() / width; at < end; at++ {
					p := row.Pix[4*at:][:4]
					white := 255 - int(p[3])
					sum[0], sum[1], sum[2], sum[3] = sum[0]+int(p[0])+white, sum[1]+int(p[1])+white, sum[2]+int(p[2])+white, sum[3]+1
				}
			}
		}
		for x := range width {
			sum, p := sums[4*x:], out.Pix[y*out.Stride+4*x:]
			p[0], p[1], p[2], p[3] = byte(sum[0]/sum[3]), byte(sum[1]/sum[3]), byte(sum[2]/sum[3]), 255
		}
	}
	return out
}

// upright undoes an EXIF orientation: 2 to 4 mirror, and 5 to 8 also swap the axes.
func upright(from *image.RGBA, orientation int) *image.RGBA {
	if orientation < 2 {
		return from
	}
	width, height := from.Rect.Dx(), from.Rect.Dy()
	out := image.NewRGBA(from.Rect)
	if orientation >= 5 {
		out = image.NewRGBA(image.Rect(0, 0, height, width))
	}
	for y := range height {
		for x := range width {
			to := image.Pt(x, y)
			if orientation == 2 || orientation == 3 || orientation >= 7 {
				to.X = width - 1 - x
			}
			if orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7 {
				to.Y = height - 1 - y
			}
			if orientation >= 5 {
				to.X, to.Y = to.Y, to.X
			}
			out.SetRGBA(to.X, to.Y, from.RGBAAt(x, y))
		}
	}
	return out
}
