package data

import (
	"errors"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/markup"
)

func readXML(w *compose.Writer, text string) error {
	root, err := markup.Parse(strings.NewReader(text))
	if err != nil {
		return err
	} else if len(root.Kids) == 0 {
		return errors.New("it has no element")
	}
	lines := &lineCounter{text: text, line: 1}
	for _, element := range root.Kids {
		(&writer{Writer: w}).write("", fromXML(element, lines))
	}
	return nil
}

func fromXML(n *markup.Node, lines *lineCounter) *value {
	v := &value{key: n.Name, line: lines.at(n.Offset)}
	for _, a := range n.Attrs {
		if a.Name.Space != "xmlns" && a.Name.Local != "xmlns" {
			v.members = append(v.members, &value{key: "@" + a.Name.Local, text: a.Value, line: v.line})
		}
	}
	// Elements in the midst of text mark it up, and must not break its sentences.
	if slices.ContainsFunc(n.Kids, func(kid *markup.Node) bool { return strings.TrimSpace(kid.Text) != "" }) {
		if v.text = n.Content(); len(v.members) > 0 {
			v.members = append(v.members, &value{text: v.text, line: v.line})
		}
		return v
	}
	counts := map[string]int{}
	for _, kid := range n.Kids {
		counts[kid.Name]++
	}
	for _, kid := range n.Kids {
		if kid.Name == "" {
			continue
		}
		member := fromXML(kid, lines)
		if counts[kid.Name] > 1 && len(member.members) > 0 { // an item of a list, in effect
			member.members = []*value{{line: member.line, members: member.members}}
		}
		v.members = append(v.members, member)
	}
	return v
}

// lineCounter gives the lines of offsets that come in order.
type lineCounter struct {
	text         string
	offset, line int
}

func (c *lineCounter) at(offset int) int {
	c.line += strings.Count(c.text[c.offset:offset], "\n")
	c.offset = offset
	return c.line
}
