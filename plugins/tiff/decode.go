package tiff

import (
	"bytes"
	"compress/zlib"
	"errors"
	"image"
	"image/draw"
	"io"

	xtiff "golang.org/x/image/tiff"
)

// decoded returns the page as one grey block, on white paper.
func (d *directory) decoded(size image.Point) ([]block, error) {
	picture, err := xtiff.Decode(io.NewSectionReader(pageFile{d}, 0, int64(len(d.file))))
	if feature, ok := errors.AsType[xtiff.UnsupportedError](err); ok {
		return nil, errUnsupported("a rare feature (" + string(feature) + ")")
	}
	if err != nil {
		return nil, errCutShort
	}
	grey := image.NewGray(image.Rectangle{Max: size})
	for i := range grey.Pix {
		grey.Pix[i] = 0xff
	}
	draw.Draw(grey, grey.Rect, picture, image.Point{}, draw.Over)

	// Neither the level nor a buffer can fail.
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	_, _ = w.Write(grey.Pix)
	_ = w.Close()
	const format = "/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/FlateDecode"
	return []block{{bounds: grey.Rect, format: format, data: packed.Bytes()}}, nil
}

// pageFile is a directory's file, with a header that points to that directory. The decoder only reads a first page.
type pageFile struct{ *directory }

func (f pageFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := bytes.NewReader(f.file).ReadAt(p, offset)
	if offset == 0 && n >= 8 {
		f.order.PutUint32(p[4:], uint32(f.offset))
	}
	return n, err
}
