// Package markup reads XML into a small tree. Names are local: the formats that
// we read use few that clash, and each comes in several sets of namespaces.
package markup

import (
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"regexp"
	"strings"
	"sync"

	"github.com/anole/anole/plugins/internal/compose"
)

// Node is an element, or else text. The methods of a nil Node return nothing.
type Node struct {
	Name  string
	Attrs []xml.Attr
	Kids  []*Node
	Text  string
	Line  int
}

var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<(?:\?xml[^>]*encoding|meta[^>]*charset)\s*=\s*["']?([\w-]+)`)
})

// Declared returns the encoding that an XML or HTML file claims, or "".
func Declared(data []byte) string {
	if m := declaration().FindSubmatch(data[:min(len(data), 4096)]); m != nil {
		return string(m[1])
	}
	return ""
}

// Parse reads UTF-8 into a node whose child is the root element.
func Parse(r io.Reader) (*Node, error) { return Stream(r, "", nil) }

// Stream is [Parse], except that each element of the given name is handed to
// take instead of being kept. It stops early if take returns false.
func Stream(r io.Reader, name string, take func(*Node) bool) (*Node, error) {
	d := xml.NewDecoder(r)
	// Entities that a file defines are never expanded, so it cannot grow or reach out.
	d.Entity = xml.HTMLEntity
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	open := []*Node{{}}
	for {
		line, _ := d.InputPos()
		token, err := d.RawToken()
		top := open[len(open)-1]
		switch {
		case errors.Is(err, io.EOF) && len(open) > 1:
			return nil, &xml.SyntaxError{Msg: "<" + top.Name + "> is not closed", Line: line}
		case errors.Is(err, io.EOF):
			return top, nil
		case err != nil:
			return nil, err
		}
		switch t := token.(type) {
		case xml.StartElement:
			if open = append(open, &Node{Name: t.Name.Local, Attrs: t.Attr, Line: line}); len(open) > compose.MaxDepth {
				return nil, compose.ErrTooDeep
			}
		case xml.CharData:
			if len(open) > 1 {
				top.Kids = append(top.Kids, &Node{Text: string(t), Line: line})
			}
		case xml.EndElement:
			if t.Name.Local != top.Name {
				return nil, &xml.SyntaxError{Msg: "</" + t.Name.Local + "> closes nothing", Line: line}
			}
			open = open[:len(open)-1]
			if parent := open[len(open)-1]; top.Name != name {
				parent.Kids = append(parent.Kids, top)
			} else if !take(top) {
				return open[0], nil
			}
		}
	}
}

// Attr returns an attribute's value. Of two with one local name it takes the
// one with a prefix, as r:id is wanted where there is an id too.
func (n *Node) Attr(name string) (value string) {
	if n == nil {
		return ""
	}
	for _, a := range n.Attrs {
		if a.Name.Local == name && a.Name.Space != "xmlns" && (value == "" || a.Name.Space != "") {
			value = a.Value
		}
	}
	return value
}

// Children returns the elements and texts directly below.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.Kids
}

// Child follows a path of names, taking the first child of each.
func (n *Node) Child(path ...string) *Node {
	if len(path) == 0 {
		return n
	}
	for _, kid := range n.Children() {
		if kid.Name == path[0] {
			return kid.Child(path[1:]...)
		}
	}
	return nil
}

// All yields the outermost elements of a name, at any depth below.
func (n *Node) All(name string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.all(name, yield) }
}

func (n *Node) all(name string, yield func(*Node) bool) bool {
	for _, kid := range n.Children() {
		if kid.Name == name && !yield(kid) || kid.Name != name && !kid.all(name, yield) {
			return false
		}
	}
	return true
}

// Find returns the first of [Node.All].
func (n *Node) Find(name string) (first *Node) {
	n.all(name, func(found *Node) bool { first = found; return false })
	return first
}

// Content returns all the text below.
func (n *Node) Content() string {
	switch {
	case n == nil:
		return ""
	case len(n.Kids) == 0:
		return n.Text
	case len(n.Kids) == 1:
		return n.Kids[0].Content()
	}
	var text strings.Builder
	for _, kid := range n.Kids {
		text.WriteString(kid.Content())
	}
	return text.String()
}
