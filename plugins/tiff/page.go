package tiff

import (
	"bytes"
	"fmt"
	"image"
	"math/bits"
	"slices"

	"github.com/anole/anole/sdk"
)

// maxMegapixels lets in A3 at 600 dpi.
const maxMegapixels = 100

// The values of tagCompression.
const (
	uncompressed = 1
	huffman      = 2
	group3       = 3
	group4       = 4
	lzw          = 5
	oldJPEG      = 6
	jpeg         = 7
	deflate      = 8
	packBits     = 32773
	oldDeflate   = 32946
)

// The values of tagPhotometric.
const (
	whiteIsZero = 0
	blackIsZero = 1
	rgb         = 2
	cmyk        = 5
	yCbCr       = 6
)

// colourSpaces lists the colour spaces that TIFF and PDF share, with the number of samples in a pixel.
var colourSpaces = map[int]struct {
	name    string
	samples int
}{
	whiteIsZero: {"DeviceGray", 1}, blackIsZero: {"DeviceGray", 1}, rgb: {"DeviceRGB", 3}, yCbCr: {"DeviceRGB", 3},
	cmyk: {"DeviceCMYK", 4},
}

// A block is a strip or a tile of a page, which becomes one image in the PDF.
type block struct {
	bounds image.Rectangle
	// format has the entries of the image's dictionary that say how data is encoded.
	format string
	data   []byte
	// isCopy says that data is as in the file, and must go through [directory.standalone].
	isCopy bool
}

// size returns the size of the page in pixels.
func (d *directory) size() (image.Point, error) {
	size := image.Pt(d.number(tagWidth, 0), d.number(tagHeight, 0))
	if size.X == 0 || size.Y == 0 {
		return size, errCutShort
	}
	if size.X > maxMegapixels*1e6/size.Y {
		return size, sdk.Errorf(sdk.TooLarge, "too large: %d by %d pixels, and the limit is %d megapixels",
			size.X, size.Y, maxMegapixels)
	}
	return size, nil
}

// blocks returns the pictures that make up the page.
func (d *directory) blocks(size image.Point) ([]block, error) {
	compression := d.number(tagCompression, uncompressed)
	space, isKnown := colourSpaces[d.number(tagPhotometric, whiteIsZero)]
	depth := d.number(tagBitsPerSample, 1)
	samples := d.number(tagSamplesPerPixel, 1)
	isJPEG := compression == jpeg || compression == oldJPEG
	switch {
	case d.number(tagPlanar, 1) != 1 && samples > 1:
		return nil, errUnsupported("its colours in separate planes")
	case d.number(tagPhotometric, whiteIsZero) == yCbCr && !isJPEG:
		return nil, errUnsupported("YCbCr colours without JPEG")
	case !isKnown, samples != space.samples, depth > 8:
		// Transparency, palettes and 16-bit samples are laid out otherwise in PDF.
		return d.decoded(size)
	}
	blocks, err := d.pieces(size)
	if err != nil {
		return nil, err
	}
	format := fmt.Sprintf("/ColorSpace/%s/BitsPerComponent %d", space.name, depth)
	if d.number(tagPhotometric, whiteIsZero) == whiteIsZero {
		format += "/Decode[1 0]"
	}
	if compression == oldJPEG {
		return d.oldJPEGBlock(size, format)
	}
	for i, b := range blocks {
		filter, err := d.filter(b.bounds.Size())
		if err != nil {
			return nil, err
		}
		blocks[i].format = format + filter
	}
	return blocks, nil
}

// pieces returns the page's strips or tiles, still without their format. A tile may reach over the edge.
func (d *directory) pieces(size image.Point) (blocks []block, _ error) {
	offsets := uint16(tagStripOffsets)
	sizes := uint16(tagStripSizes)
	step := image.Pt(size.X, min(d.number(tagRowsPerStrip, size.Y), size.Y))
	isTiled := d.count(tagTileOffsets) > 0
	if isTiled {
		offsets = tagTileOffsets
		sizes = tagTileSizes
		step = image.Pt(d.number(tagTileWidth, 0), d.number(tagTileHeight, 0))
	}
	if step.X == 0 || step.Y == 0 || step.X > maxMegapixels*1e6/step.Y {
		return nil, errCutShort
	}
	for y := 0; y < size.Y; y += step.Y {
		for x := 0; x < size.X; x += step.X {
			i := len(blocks)
			if i >= min(d.count(offsets), d.count(sizes)) {
				return nil, errCutShort
			}
			piece := d.bytes(d.numberAt(offsets, i), d.numberAt(sizes, i))
			if piece == nil {
				return nil, errCutShort
			}
			bounds := image.Rect(x, y, x+step.X, y+step.Y)
			if !isTiled {
				bounds.Max.Y = min(bounds.Max.Y, size.Y)
			}
			blocks = append(blocks, block{bounds: bounds, data: piece, isCopy: true})
		}
	}
	return blocks, nil
}

// filter returns PDF's name and parameters for the compression of a block.
func (d *directory) filter(size image.Point) (string, error) {
	fax := func(parameters string) string {
		return fmt.Sprintf("/Filter/CCITTFaxDecode/DecodeParms<<%s/Columns %d/Rows %d/BlackIs1 true>>",
			parameters, size.X, size.Y)
	}
	prediction := fmt.Sprintf("/DecodeParms<</Predictor %d/Colors %d/BitsPerComponent %d/Columns %d>>",
		d.number(tagPredictor, 1), d.number(tagSamplesPerPixel, 1), d.number(tagBitsPerSample, 1), size.X)
	compression := d.number(tagCompression, uncompressed)
	switch compression {
	case uncompressed:
		return "", nil
	case huffman:
		return fax("/K 0/EncodedByteAlign true"), nil
	case group3:
		const twoDimensional = 1
		return fax(fmt.Sprintf("/K %d/EndOfLine true", d.number(tagGroup3Options, 0)&twoDimensional)), nil
	case group4:
		return fax("/K -1"), nil
	case lzw:
		return "/Filter/LZWDecode" + prediction, nil
	case deflate, oldDeflate:
		return "/Filter/FlateDecode" + prediction, nil
	case packBits:
		return "/Filter/RunLengthDecode", nil
	case jpeg:
		if d.number(tagPhotometric, whiteIsZero) == rgb {
			return "/Filter/DCTDecode/DecodeParms<</ColorTransform 0>>", nil
		}
		return "/Filter/DCTDecode", nil
	}
	return "", errUnsupported(fmt.Sprintf("the compression number %d", compression))
}

// standalone rewrites the bytes of a block for a decoder that does not know the page's tags: it adds the shared JPEG
// tables, or puts the bits of each byte in the usual order.
func (d *directory) standalone(data []byte) []byte {
	const markerSize, lowestBitFirst = 2, 2
	compression := d.number(tagCompression, uncompressed)
	tables := d.fields[tagJPEGTables].data
	switch {
	case compression == jpeg && len(tables) > markerSize && len(data) > markerSize:
		// Both are streams with a marker at the start and at the end.
		return slices.Concat(tables[:len(tables)-markerSize], data[markerSize:])
	case compression != jpeg && d.number(tagFillOrder, 1) == lowestBitFirst:
		reversed := make([]byte, len(data))
		for i, b := range data {
			reversed[i] = bits.Reverse8(b)
		}
		return reversed
	}
	return data
}

// oldJPEGBlock is for the JPEG of TIFF 6.0, where the strips lie within one whole stream.
func (d *directory) oldJPEGBlock(size image.Point, format string) ([]block, error) {
	last := min(d.count(tagStripOffsets), d.count(tagStripSizes)) - 1
	var stream []byte
	if last >= 0 {
		start := d.number(tagOldJPEGOffset, d.numberAt(tagStripOffsets, 0))
		stream = d.bytes(start, d.numberAt(tagStripOffsets, last)+d.numberAt(tagStripSizes, last)-start)
	}
	if !bytes.HasPrefix(stream, []byte("\xff\xd8")) {
		return nil, errUnsupported("an obsolete kind of JPEG")
	}
	return []block{{bounds: image.Rectangle{Max: size}, format: format + "/Filter/DCTDecode", data: stream}}, nil
}
