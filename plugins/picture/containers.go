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
		body = slices.Concat([]byte("VP8X\x0a\x00\x00\x00"), []byte{hasAlpha, 0, 0, 0}, frame[6:12], body)
	}
	return slices.Concat(binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(4+len(body))), []byte("WEBP"), body)
}

// exif returns the file's EXIF data, which is laid out as a TIFF.
func exif(data []byte) []byte {
	const intro = "Exif\x00\x00"
	switch {
	case webpChunks(data) != nil:
		return bytes.TrimPrefix(chunk(webpChunks(data), "EXIF"), []byte(intro))
	case bytes.HasPrefix(data, []byte("\x89PNG")):
		for data = data[min(8, len(data)):]; len(data) >= 12; {
			if string(data[4:8]) == "eXIf" {
				return data[8:]
			}
			data = data[12+min(binary.BigEndian.Uint32(data), uint32(len(data)-12)):]
		}
	case bytes.HasPrefix(data, []byte("\xff\xd8")):
		for data = data[2:]; len(data) >= 4 && data[0] == 0xff && data[1] != 0xda; {
			if rest, found := bytes.CutPrefix(data[4:], []byte(intro)); found && data[1] == 0xe1 {
				return rest
			}
			data = data[min(2+int(binary.BigEndian.Uint16(data[2:])), len(data)):]
		}
	}
	return nil
}

// orientation returns EXIF's number from 1 to 8, and 1 where there is none.
func orientation(data []byte) int {
	const tag, entrySize = 0x112, 12
	tiff := exif(data)
	if len(tiff) < 10 {
		return 1
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := tiff[min(order.Uint32(tiff[4:]), uint32(len(tiff)-2)):]
	entries := directory[2:]
	for left := order.Uint16(directory); left > 0 && len(entries) >= entrySize; left, entries = left-1, entries[entrySize:] {
		if value := int(order.Uint16(entries[8:])); order.Uint16(entries) == tag && value >= 1 && value <= 8 {
			return value
		}
	}
	return 1
}
