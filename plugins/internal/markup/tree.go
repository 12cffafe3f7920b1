// Package markup reads XML, as tokens with a [Scanner] or as a tree of [Node].
//
// It drops namespaces, so <w:p> is just "p". The formats that we read have few names that clash, and each format comes
// with several sets of namespaces.
package markup

import (
	"encoding/xml"
	"io"
	"iter"
	"regexp"
	"strings"
	"sync"
)

// Node is an element, or else text. The methods of a nil Node return nothing.
type Node struct {
	Name  string
	Attrs []xml.Attr
	Kids  []*Node
	Text  string
}

var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<(?:\?xml[^>]*encoding|meta[^>]*charset)\s*=\s*["']?([\w-]+)`)
})

// Declared returns the encoding that an XML or HTML file claims, or "".
func Declared(data []byte) string {
	m := declaration().FindSubmatch(data[:min(len(data), 4096)])
	if m != nil {
		return string(m[1])
	}
	return ""
}

// Parse reads UTF-8 into a node whose child is the root element.
func Parse(r io.Reader) (*Node, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	s := NewScanner(data)
	root := s.Stream("", nil)
	if s.Err() != nil {
		return nil, s.Err()
	}
	return root, nil
}

// Stream reads all that is left into a node whose child is the root element. Each element of the given name
// is handed to take instead of being kept. It stops early if take returns false.
func (s *Scanner) Stream(name string, take func(*Node) bool) *Node {
	root := new(Node)
	s.readChildren(root, name, take)
	return root
}

// Node moves from an element's start to its end, and returns it as a tree.
func (s *Scanner) Node() *Node {
	n := s.element()
	s.readChildren(n, "", nil)
	return n
}

func (s *Scanner) element() *Node {
	n := &Node{Name: s.intern(s.name)}
	if len(s.attrs) > 0 {
		n.Attrs = make([]xml.Attr, len(s.attrs))
	}
	for i, a := range s.attrs {
		n.Attrs[i].Name = xml.Name{Space: s.intern(a.prefix), Local: s.intern(a.name)}
		n.Attrs[i].Value = string(s.unescape(a.value, true))
	}
	return n
}

// readChildren reads up to the end of an element. It returns false after an error, or if take did.
func (s *Scanner) readChildren(parent *Node, name string, take func(*Node) bool) bool {
	for s.Next() && s.kind != End {
		if s.kind == Text {
			parent.Kids = append(parent.Kids, &Node{Text: string(s.Text())})
			continue
		}
		child := s.element()
		switch {
		case !s.readChildren(child, name, take):
			return false
		case child.Name != name:
			parent.Kids = append(parent.Kids, child)
		case !take(child):
			return false
		}
	}
	return s.err == nil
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
