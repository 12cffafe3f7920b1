package office

import (
	"runtime"

	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/sdk"
)

// collectEvery is how many bytes of XML are scanned between collections of garbage. A Wasm guest has no background
// thread and no real clock, and left to itself its collector falls behind on a long table.
const collectEvery = 16 << 20

// An element is either a node of a tree, or the element at whose start a scanner stands. The same code can thus read a
// text box, which is in memory, and a document's body, which is streamed a paragraph or a table row at a time.
//
// A scanned element can be read only once, by tree or by children, and its attributes only before that.
type element struct {
	name    string
	node    *markup.Node
	scanner *markup.Scanner
}

func inMemory(n *markup.Node) element {
	if n == nil {
		return element{}
	}
	return element{name: n.Name, node: n}
}

// scanRoot calls use with the root element of a part, if there is one.
func (f file) scanRoot(name string, use func(element)) {
	f.Scan(name, func(s *markup.Scanner) {
		if s.Next() {
			use(element{name: string(s.Name()), scanner: s})
		}
	})
}

// scanFlat is like scanRoot, for a file that is one XML document and no archive.
func (f file) scanFlat(data []byte, use func(element)) {
	s := markup.NewScanner(data)
	if s.Next() {
		use(element{name: string(s.Name()), scanner: s})
	}
	if s.Err() != nil {
		f.refuse(sdk.Damaged, "the file is damaged or cut short: "+s.Err().Error())
	}
}

func (e element) attr(name string) string {
	if e.scanner != nil {
		return string(e.scanner.Attr(name))
	}
	return e.node.Attr(name)
}

func (e element) tree() *markup.Node {
	if e.scanner != nil {
		return e.scanner.Node()
	}
	return e.node
}

// children yields the elements directly below.
func (e element) children(yield func(element) bool) {
	s := e.scanner
	if s == nil {
		for _, child := range e.node.Children() {
			if child.Name != "" && !yield(inMemory(child)) {
				return
			}
		}
		return
	}
	depth := s.Depth()
	collectedAt := s.Offset()
	for s.NextWithin(depth) {
		if runtime.GOARCH == "wasm" && s.Offset() > collectedAt+collectEvery {
			runtime.GC()
			collectedAt = s.Offset()
		}
		// Anything deeper belongs to a child that was not read to its end.
		isChild := s.Kind() == markup.Start && s.Depth() == depth+1
		if isChild && !yield(element{name: string(s.Name()), scanner: s}) {
			return
		}
	}
}
