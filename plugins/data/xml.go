package data

import (
	"bytes"
	"errors"

	"github.com/bits-and-blooms/bitset"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/equation"
	"github.com/anole/anole/plugins/internal/markup"
)

// An element that mixes text with elements is read as one passage, unless it has over maxPassageBytes. Then it is a
// list with some stray text, or a whole book.
const maxPassageBytes = 64 << 10

// xmlReader goes through a file twice, since how an element is written depends on what comes after its start.
type xmlReader struct {
	*markup.Scanner
	out   *values
	lines lineCounter
	// These sets hold the offsets of three kinds of element: those with text, those that have a sibling of the same
	// name, and those that are MathML.
	passages, repeated, equations bitset.BitSet
}

func readXML(w *compose.Writer, text string) error {
	r := &xmlReader{
		out:   newValues(w, len(text)),
		lines: lineCounter{text: text},
	}
	// The spare byte keeps the scanner from copying the data.
	data := append(make([]byte, 0, len(text)+1), text...)
	if err := r.survey(markup.NewScanner(data)); err != nil {
		return err
	}
	r.Scanner = markup.NewScanner(data)
	for r.out.err == nil && r.Next() {
		r.element()
	}
	return r.out.finish()
}

// An openElement is what the first pass knows about an element that has not ended yet.
type openElement struct {
	offset              int
	hasText, hasElement bool
	// math is the offset of the enclosing <math> element plus one, or zero if there is none. A <math> counts as MathML
	// only once one of MathML's own elements is seen in it, since it could also hold a school grade.
	math int
	// children has the first child of each name, by which a second one is recognised. It has room for only a few names,
	// which is enough for an element that is a list.
	children [8]struct {
		name   []byte
		offset int
	}
	names int
}

// survey is the first pass. It finds the passages, the repeated elements and the equations.
func (r *xmlReader) survey(s *markup.Scanner) error {
	open := make([]openElement, compose.MaxDepth+1)
	for s.Next() {
		switch s.Kind() {
		case markup.Start:
			r.noteChild(&open[s.Depth()-1], s.Name(), s.Offset())
			e := &open[s.Depth()]
			e.math = open[s.Depth()-1].math
			switch string(s.Name()) {
			case "math":
				e.math = s.Offset() + 1
			case "mi", "mn", "mo", "ci", "cn":
				if e.math > 0 {
					r.equations.Set(uint(e.math - 1))
				}
			}
			e.offset = s.Offset()
			e.hasText = false
			e.hasElement = false
			e.names = 0
		case markup.Text:
			e := &open[s.Depth()]
			e.hasText = e.hasText || len(bytes.TrimSpace(s.Text())) > 0
		case markup.End:
			e := &open[s.Depth()+1]
			if e.hasText && (!e.hasElement || s.Offset()-e.offset <= maxPassageBytes) {
				r.passages.Set(uint(e.offset))
			}
		}
	}
	if s.Err() == nil && !open[0].hasElement {
		return errors.New("it has no element")
	}
	return s.Err()
}

func (r *xmlReader) noteChild(parent *openElement, name []byte, offset int) {
	parent.hasElement = true
	for i := range parent.names {
		if bytes.Equal(parent.children[i].name, name) {
			r.repeated.Set(uint(parent.children[i].offset)).Set(uint(offset))
			return
		}
	}
	parent.names = min(parent.names+1, len(parent.children))
	parent.children[parent.names-1].name = name
	parent.children[parent.names-1].offset = offset
}

// element writes the element that starts, and moves to its end.
func (r *xmlReader) element() {
	key := string(r.Name())
	line := r.lines.at(r.Offset())
	isRepeated := r.repeated.Test(uint(r.Offset()))
	attributes := r.attributes(nil, "")
	if r.equations.Test(uint(r.Offset())) {
		r.out.scalar(key, equation.MathML(r.Node()), line)
		return
	}
	isPassage := r.passages.Test(uint(r.Offset()))
	text := ""
	if isPassage {
		text, attributes = r.passage(attributes)
		if len(attributes) == 0 {
			r.out.scalar(key, text, line)
			return
		}
	}
	r.out.open(key, line)
	defer r.out.close()
	if isRepeated { // It is an item of a list, in effect.
		r.out.open("", line)
		defer r.out.close()
	}
	for _, a := range attributes {
		r.out.scalar(a.key, a.text, line)
	}
	if isPassage {
		r.out.scalar("", text, line)
		return
	}
	for r.out.err == nil && r.Next() && r.Kind() != markup.End {
		if r.Kind() == markup.Start {
			r.element()
			continue
		}
		stray := bytes.TrimSpace(r.Text())
		if len(stray) > 0 {
			r.out.scalar("", string(stray), r.lines.at(r.Offset()))
		}
	}
}

// attributes appends those of the element that starts, with a prefix to their keys.
func (r *xmlReader) attributes(list []event, prefix string) []event {
	for name, value := range r.Attrs {
		list = append(list, event{key: prefix + "@" + string(name), text: string(value)})
	}
	return list
}
