package plugintest

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"path"
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

const (
	lizards  = "Anoles are small lizards that live in trees and change colour."
	invoices = "Invoices must be paid within thirty days of delivery."
)

var oddTexts = []input[string]{
	{"text with accents, CJK and emoji", strings.Repeat("Crème brûlée à 東京タワー 👩‍👩‍👧 مرحبا e\u0301. ", 40)},
	{"an empty text", ""},
	{"only white space", " \n\t\n\n"},
	{"one letter", "é"},
	{"only punctuation", "... --- !!! ###\n"},
	{"a long text with no space", strings.Repeat("語x", 2000)},
	{"a thousand short lines", strings.Repeat("a b\n", 1000)},
}

func fromTexts[In any](wrap func(string) In) (inputs []input[In]) {
	for _, text := range oddTexts {
		inputs = append(inputs, input[In]{text.name, wrap(text.value)})
	}
	return inputs
}

func oddDocuments() []input[sdk.Document] {
	return fromTexts(func(text string) sdk.Document { return sdk.Document{Name: "odd", Text: text} })
}

// page returns a document that has every kind of block.
func page() sdk.Document {
	doc := sdk.Document{Name: "animals/anoles.md", Title: "Anoles", ContentType: "text", Marks: []sdk.Mark{{Line: 1}}}
	add := func(block sdk.Block, text string) {
		block.Range = (sdk.Range{Start: len(doc.Text), End: len(doc.Text) + len(text)})
		if block.Kind != "" {
			doc.Blocks = append(doc.Blocks, block)
		}
		doc.Text += text + "\n\n"
	}
	add(sdk.Block{Kind: sdk.BlockHeading, Level: 1, Title: "Anoles"}, "# Anoles")
	add(sdk.Block{}, strings.Repeat(lizards+" ", 40)+"That is all.")
	add(sdk.Block{Kind: sdk.BlockCode}, "```sh\nanole search lizards\n```")
	add(sdk.Block{Kind: sdk.BlockHeading, Level: 2, Title: "Costs"}, "## Costs")
	const header = "| Item | Price |\n|---|---|"
	add(sdk.Block{Kind: sdk.BlockTable, HeaderEnd: len(doc.Text) + len(header)}, header+"\n| Café | 3 € |")
	add(sdk.Block{Kind: sdk.BlockRecord}, "item: crickets")
	add(sdk.Block{}, invoices)
	return doc
}

// noise returns the same random bytes every time.
func noise() []byte {
	data := make([]byte, 4096)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // It cannot fail.
	return data
}

// oddFiles returns files with odd content, under a name that the loader's first glob matches.
func oddFiles(match []string) (inputs []input[sdk.File]) {
	name := "odd"
	if len(match) > 0 {
		name = strings.NewReplacer("*", "odd", "?", "x").Replace(path.Base(match[0]))
	}
	for _, text := range slices.Concat(oddTexts, []input[string]{
		{"random bytes", string(noise())},
		{"zero bytes", string(make([]byte, 512))},
		{"text that is not UTF-8", "caf\xe9 cr\xe8me\n"},
		{"text with a byte order mark and CRLF", "\ufeffone\r\ntwo\r\n"},
	}) {
		inputs = append(inputs, input[sdk.File]{text.name, sdk.File{Name: name, Data: []byte(text.value)}})
	}
	return inputs
}

// damaged returns a sample as accidents leave files.
func damaged(file sdk.File) (inputs []input[sdk.File]) {
	add := func(how string, data []byte) {
		inputs = append(inputs, input[sdk.File]{file.Name + ", " + how, sdk.File{Name: file.Name, Data: data}})
	}
	n := len(file.Data)
	add("cut after a few bytes", file.Data[:min(n, 7)])
	add("cut after a third", file.Data[:n/3])
	add("cut in half", file.Data[:n/2])
	add("without its first half", file.Data[n/2:])
	add("twice over", bytes.Repeat(file.Data, 2))
	add("with CRLF", bytes.ReplaceAll(file.Data, []byte("\n"), []byte("\r\n")))
	spoiled := slices.Clone(file.Data)
	for i := n / 2; i < n; i += 37 {
		spoiled[i] = 0xff
	}
	add("with some bytes spoiled", spoiled)
	return inputs
}

func gradient(width, height int) sdk.Image {
	picture := image.NewGray(image.Rect(0, 0, width, height))
	for i := range picture.Pix {
		picture.Pix[i] = byte(i % width * 255 / width)
	}
	var data bytes.Buffer
	_ = png.Encode(&data, picture) // Writing to a buffer cannot fail.
	return sdk.Image{MediaType: "image/png", Data: data.Bytes()}
}

func brokenPicture() sdk.Image {
	picture := gradient(64, 48)
	picture.Data = picture.Data[:20]
	return picture
}
