// Package markup reads XML, as tokens with a [Scanner] or as a tree of [Node].
//
// It drops namespaces, so <w:p> is just "p". The formats that we read have few names that clash, and each format comes
// with several sets of namespaces.
package markup

import (
	"encoding/xml"
	"iter"
	"strings"

	"github.com/anole/anole/plugins/internal/lazyregexp"
)

// Node is an element, or else text. The methods of a nil Node return nothing.
type Node struct {
	Name  string
	Attrs []xml.Attr
	Kids  []*Node
	Text  string
}

var declaration = lazyregexp.New(`(?i)<(?:\?xml[^>]*encoding|meta[^>]*charset)\s*=\s*["']?([\w-]+)`)

// Declared returns the encoding that an XML or HTML file claims, or "".
func Declared(data []byte) string {
	m := declaration().FindSubmatch(data[:min(len(data), 4096)])
	if m != nil {
		return string(m[1])
	}
	return ""
}

// Parse reads UTF-8 into a node whose child is the root element. Like [NewScanner], it may change data.
func Parse(data []byte) (*Node, error) {
	s := NewScanner(data)
	root := s.Node()
	if s.Err() != nil {
		return nil, s.Err()
	}
	return root, nil
}

// Node moves from an element's start to its end, and returns it as a tree. Before the first token, it reads the whole
// file into a node without a name, whose child is the root element. After an error, it returns what it has read.
func (s *Scanner) Node() *Node {
	n := &Node{Name: s.intern(s.name)}
	if len(s.attrs) > 0 {
		n.Attrs = make([]xml.Attr, len(s.attrs))
	}
	for i, a := range s.attrs {
		n.Attrs[i].Name = xml.Name{Space: s.intern(a.prefix), Local: s.intern(a.name)}
		n.Attrs[i].Value = string(s.unescape(a.value, true))
	}
	for s.Next() && s.kind != End {
		if s.kind == Text {
			n.Kids = append(n.Kids, &Node{Text: string(s.Text())})
			continue
		}
		child := s.Node()
		if s.err != nil {
			break
		}
		n.Kids = append(n.Kids, child)
	}
	return n
}

// intern lets the nodes of a tree share one string for each name. A format has only a few.
func (s *Scanner) intern(name []byte) string {
	const mostNames = 1000
	text, isKnown := s.names[string(name)]
	if !isKnown {
		text = string(name)
		if len(s.names) < mostNames {
			s.names[text] = text
		}
	}
	return text
}

// Attr returns an attribute's value. Of two with one local name it takes the
// one with a prefix, as r:id is wanted where there is an id too.
func (n *Node) Attr(name string) (value string) {
	if n == nil {
		return ""
	}
	for _, a := range n.Attrs {
		if a.Name.Local == name && (value == "" || a.Name.Space != "") {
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
	for _, child := range n.Children() {
		if child.Name == path[0] {
			return child.Child(path[1:]...)
		}
	}
	return nil
}

// All yields the outermost elements of a name, at any depth below.
func (n *Node) All(name string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.all(name, yield) }
}

func (n *Node) all(name string, yield func(*Node) bool) bool {
	for _, child := range n.Children() {
		var more bool
		if child.Name == name {
			more = yield(child)
		} else {
			more = child.all(name, yield)
		}
		if !more {
			return false
		}
	}
	return true
}

// Find returns the first of [Node.All].
func (n *Node) Find(name string) *Node {
	for found := range n.All(name) {
		return found
	}
	return nil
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
	for _, child := range n.Kids {
		text.WriteString(child.Content())
	}
	return text.String()
}
