package picture

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// chunk returns the content of the first RIFF chunk with a name, or nil.
func chunk(chunks []byte, name string) []byte {
	for len(chunks) >= 8 {
		size := int(min(binary.LittleEndian.Uint32(chunks[4:]), uint32(len(chunks)-8)))
		if string(chunks[:4]) == name {
			return chunks[8 : 8+size]
		}
		chunks = chunks[min(8+size+size%2, len(chunks)):]
	}
	return nil
}

// webpChunks returns the RIFF chunks of a WebP file, or nil for a file of another format.
func webpChunks(data []byte) []byte {
	if len(data) < 12 || string(data[:4]) != "RIFF" || string(data[8:12]) != "WEBP" {
		return nil
	}
	return data[12:]
}

// firstFrame makes a still of an animated WebP, which the decoder cannot read. Other data is returned as it is.
func firstFrame(data []byte) []byte {
	const header, hasAlpha = 16, 0x10
	frame := chunk(webpChunks(data), "ANMF")
	if len(frame) <= header {
		return data
	}
	body := frame[header:]
	if chunk(body, "ALPH") != nil {
		// The decoder accepts transparency only after an extended header that announces it.
		widthAndHeight := frame[6:12]
		body = slices.Concat([]byte("VP8X\x0a\x00\x00\x00"), []byte{hasAlpha, 0, 0, 0}, widthAndHeight, body)
	}
	riffHeader := binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(len("WEBP")+len(body)))
	return slices.Concat(riffHeader, []byte("WEBP"), body)
}

const exifPrefix = "Exif\x00\x00"

// exif returns the file's EXIF data, which is laid out as a TIFF, or nil.
func exif(data []byte) []byte {
	const pngSignatureSize, jpegSignatureSize = 8, 2
	switch {
	case webpChunks(data) != nil:
		return bytes.TrimPrefix(chunk(webpChunks(data), "EXIF"), []byte(exifPrefix))
	case bytes.HasPrefix(data, []byte("\x89PNG")):
		return pngExif(data[min(pngSignatureSize, len(data)):])
	case bytes.HasPrefix(data, []byte("\xff\xd8")):
		return jpegExif(data[jpegSignatureSize:])
	}
	return nil
}

// pngExif searches a PNG's chunks. Each has a length, a name, its content and a checksum.
func pngExif(chunks []byte) []byte {
	const emptyChunkSize = 12
	for len(chunks) >= emptyChunkSize {
		if string(chunks[4:8]) == "eXIf" {
			return chunks[8:]
		}
		length := min(binary.BigEndian.Uint32(chunks), uint32(len(chunks)-emptyChunkSize))
		chunks = chunks[emptyChunkSize+length:]
	}
	return nil
}

// jpegExif searches the segments before a JPEG's pixels. Each has 0xff, a marker, a length and its content.
func jpegExif(segments []byte) []byte {
	const startOfScan, app1 = 0xda, 0xe1
	for len(segments) >= 4 && segments[0] == 0xff && segments[1] != startOfScan {
		content, isExif := bytes.CutPrefix(segments[4:], []byte(exifPrefix))
		if isExif && segments[1] == app1 {
			return content
		}
		length := int(binary.BigEndian.Uint16(segments[2:]))
		segments = segments[min(2+length, len(segments)):]
	}
	return nil
}

// orientationOf returns the orientation in a file's EXIF data. A picture without one is upright.
func orientationOf(data []byte) orientation {
	const orientationTag, headerSize, countSize, entrySize = 0x112, 8, 2, 12
	tiff := exif(data)
	if len(tiff) < headerSize+countSize {
		return orientation{}
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}

	directory := tiff[min(order.Uint32(tiff[4:]), uint32(len(tiff)-countSize)):]
	entries := directory[countSize:]
	for i := range min(int(order.Uint16(directory)), len(entries)/entrySize) {
		entry := entries[i*entrySize:]
		found, isValid := orientations[order.Uint16(entry[8:])]
		if order.Uint16(entry) == orientationTag && isValid {
			return found
		}
	}
	return orientation{}
}
