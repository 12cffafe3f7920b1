package wire

import "github.com/anole/anole/sdk"

// Each type of the SDK that travels in a batch has a wire type here, in which spans replace the bulky fields.
// For example, putFile turns an sdk.File into a file and moves its data to the payload, and getFile does the reverse.

// Loaded is a loader's result for one file.
type Loaded struct {
	Documents []sdk.Document
	Err       error
}

// Chunked is a chunker's result for one document.
type Chunked struct {
	Ranges []sdk.Range
	Err    error
}

// each converts every item, with the help of a writer or a reader.
func each[A, B, Payload any](payload Payload, items []A, convert func(Payload, A) B) []B {
	out := make([]B, len(items))
	for i, item := range items {
		out[i] = convert(payload, item)
	}
	return out
}

// optional converts an item that may be absent.
func optional[A, B, Payload any](payload Payload, item *A, convert func(Payload, A) B) *B {
	if item == nil {
		return nil
	}
	converted := convert(payload, *item)
	return &converted
}

type file struct {
	sdk.File
	Data span `json:"data"`
}

func putFile(w *writer, f sdk.File) file { return file{f, w.bytes(f.Data)} }

func getFile(r *reader, f file) sdk.File {
	f.File.Data = r.bytes(f.Data)
	return f.File
}

type image struct {
	sdk.Image
	Data span `json:"data"`
}

func putImage(w *writer, i sdk.Image) image { return image{i, w.bytes(i.Data)} }

func getImage(r *reader, i image) sdk.Image {
	i.Image.Data = r.bytes(i.Data)
	return i.Image
}

type part struct {
	sdk.Part
	Data span `json:"data"`
}

func putPart(w *writer, p sdk.Part) part { return part{p, w.bytes(p.Data)} }

func getPart(r *reader, p part) sdk.Part {
	p.Part.Data = r.bytes(p.Data)
	return p.Part
}

type document struct {
	sdk.Document
	Text  span   `json:"text"`
	Image *image `json:"image,omitempty"`
	Part  *part  `json:"part,omitempty"`
}

func putDocument(w *writer, d sdk.Document) document {
	return document{d, w.text(d.Text), optional(w, d.Image, putImage), optional(w, d.Part, putPart)}
}

func getDocument(r *reader, d document) sdk.Document {
	d.Document.Text = r.text(d.Text)
	d.Document.Image = optional(r, d.Image, getImage)
	d.Document.Part = optional(r, d.Part, getPart)
	return d.Document
}

type loaded struct {
	Documents []document `json:"documents,omitempty"`
	Error     *sdk.Error `json:"error,omitempty"`
}

func putLoaded(w *writer, l Loaded) loaded {
	if l.Err != nil {
		return loaded{Error: toWire(l.Err)}
	}
	return loaded{Documents: each(w, l.Documents, putDocument)}
}

func getLoaded(r *reader, l loaded) Loaded {
	if l.Error != nil {
		return Loaded{Err: l.Error}
	}
	return Loaded{Documents: each(r, l.Documents, getDocument)}
}

type chunked struct {
	Chunks []sdk.Range `json:"chunks,omitempty"`
	Error  *sdk.Error  `json:"error,omitempty"`
}

func putChunked(_ *writer, c Chunked) chunked { return chunked{c.Ranges, toWire(c.Err)} }
func getChunked(_ *reader, c chunked) Chunked { return Chunked{c.Chunks, fromWire(c.Error)} }

type input struct {
	sdk.Input
	Text  span   `json:"text"`
	Image *image `json:"image,omitempty"`
}

func putInput(w *writer, in sdk.Input) input {
	return input{in, w.text(in.Text), optional(w, in.Image, putImage)}
}

func getInput(r *reader, in input) sdk.Input {
	in.Input.Text = r.text(in.Text)
	in.Input.Image = optional(r, in.Image, getImage)
	return in.Input
}

type window struct {
	sdk.Range
	Vector span `json:"vector"`
}

func putWindow(w *writer, win sdk.Window) window { return window{win.Range, w.vector(win.Vector)} }

func getWindow(r *reader, win window) sdk.Window {
	return sdk.Window{Range: win.Range, Vector: r.vector(win.Vector)}
}

type embedding struct {
	Windows []window   `json:"windows,omitempty"`
	Error   *sdk.Error `json:"error,omitempty"`
}

func putEmbedding(w *writer, e sdk.Embedding) embedding {
	if e.Err != nil {
		return embedding{Error: toWire(e.Err)}
	}
	return embedding{Windows: each(w, e.Windows, putWindow)}
}

func getEmbedding(r *reader, e embedding) sdk.Embedding {
	if e.Error != nil {
		return sdk.Embedding{Err: e.Error}
	}
	return sdk.Embedding{Windows: each(r, e.Windows, getWindow)}
}

type candidate struct {
	sdk.Candidate
	Text span `json:"text"`
}

func putCandidate(w *writer, c sdk.Candidate) candidate { return candidate{c, w.text(c.Text)} }

func getCandidate(r *reader, c candidate) sdk.Candidate {
	c.Candidate.Text = r.text(c.Text)
	return c.Candidate
}

type score struct {
	Value *float64           `json:"score,omitempty"`
	Parts map[string]float64 `json:"parts,omitempty"`
	Error *sdk.Error         `json:"error,omitempty"`
}

func putScore(_ *writer, s sdk.Score) score {
	if s.Err != nil {
		return score{Error: toWire(s.Err)}
	}
	return score{Value: &s.Value, Parts: s.Parts}
}

func getScore(r *reader, s score) sdk.Score {
	switch {
	case s.Error != nil:
		return sdk.Score{Err: s.Error}
	case s.Value == nil:
		r.fail(`an item has neither "score" nor "error"`)
		return sdk.Score{}
	}
	return sdk.Score{Value: *s.Value, Parts: s.Parts}
}

type caption struct {
	Text  span       `json:"text,omitzero"`
	Error *sdk.Error `json:"error,omitempty"`
}

func putCaption(w *writer, c sdk.Caption) caption { return caption{w.text(c.Text), toWire(c.Err)} }

func getCaption(r *reader, c caption) sdk.Caption {
	return sdk.Caption{Text: r.text(c.Text), Err: fromWire(c.Error)}
}

// Transformed is a transformer's result for one document.
type Transformed struct {
	sdk.Change
	Err error
}

type transformed struct {
	sdk.Change
	Error *sdk.Error `json:"error,omitempty"`
}

func putTransformed(_ *writer, t Transformed) transformed {
	return transformed{t.Change, toWire(t.Err)}
}

func getTransformed(_ *reader, t transformed) Transformed {
	return Transformed{t.Change, fromWire(t.Error)}
}

type query struct {
	Query string `json:"query"`
}

func putQuery(_ *writer, text string) query { return query{text} }
func getQuery(_ *reader, q query) string    { return q.Query }

// Expanded is an expander's result for one query.
type Expanded struct {
	Alternatives []sdk.Alternative
	Err          error
}

type expanded struct {
	Alternatives []sdk.Alternative `json:"alternatives,omitempty"`
	Error        *sdk.Error        `json:"error,omitempty"`
}

func putExpanded(_ *writer, e Expanded) expanded { return expanded{e.Alternatives, toWire(e.Err)} }
func getExpanded(_ *reader, e expanded) Expanded { return Expanded{e.Alternatives, fromWire(e.Error)} }
