package tesseract

import "image"

// rotated returns a picture after some quarter turns clockwise.
func rotated(picture *image.Gray, turns int) *image.Gray {
	for range turns {
		width := picture.Rect.Dx()
		height := picture.Rect.Dy()
		next := image.NewGray(image.Rect(0, 0, height, width))
		for y := range height {
			for x, grey := range picture.Pix[y*width : (y+1)*width] {
				next.Pix[x*height+height-1-y] = grey
			}
		}
		picture = next
	}
	return picture
}

// inkIn counts the dark pixels in a part of a picture.
func inkIn(picture *image.Gray, box image.Rectangle) (pixels int) {
	const dark = 128
	box = box.Intersect(picture.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for _, grey := range picture.Pix[picture.PixOffset(box.Min.X, y):picture.PixOffset(box.Max.X, y)] {
			if grey < dark {
				pixels++
			}
		}
	}
	return pixels
}

// overlooksInk reports whether much of what may be text lies outside some lines. A page with very little ink only
// has specks, and one with very much has a photograph.
func overlooksInk(picture *image.Gray, lines []Line) bool {
	const leastInk, mostInkShare, overlookedShare = 2000, 0.15, 0.2
	all := inkIn(picture, picture.Rect)
	outside := all
	for _, line := range lines {
		outside -= inkIn(picture, line.Box)
	}
	isTextLike := outside > leastInk && float64(all) < mostInkShare*float64(len(picture.Pix))
	return isTextLike && float64(outside) > overlookedShare*float64(all)
}
