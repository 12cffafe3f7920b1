package data

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/anole/anole/plugins/internal/compose"
)

// yamlPieceBytes is about how much is parsed at once. The parser builds a tree of thirty times that size.
const yamlPieceBytes = 256 << 10

func readYAML(w *compose.Writer, text string) error {
	return readYAMLInPieces(w, text, yamlPieceBytes)
}

func readYAMLInPieces(w *compose.Writer, text string, pieceSize int) error {
	if len(text) > pieceSize && strings.IndexAny(text, "[{") == 0 && isJSON(text) {
		return readJSON(w, text)
	}
	r := &yamlReader{out: newValues(w, len(text)), lines: lineCounter{text: text}, text: text, pieceSize: pieceSize}
	for start := 0; start < len(text); {
		end := documentEnd(text, start)
		// Small documents are parsed together.
		for end < len(text) && documentEnd(text, end)-start <= pieceSize {
			end = documentEnd(text, end)
		}
		if err := r.document(start, end); err != nil {
			return err
		}
		start = end
	}
	return r.out.finish()
}

type yamlReader struct {
	out       *values
	text      string
	lines     lineCounter
	pieceSize int
	// lineOffset turns a line of the piece that was last parsed into a line of the file.
	lineOffset int
}

// parse returns the documents in a part of the text.
func (r *yamlReader) parse(start, end int) ([]*yaml.Node, error) {
	piece := r.text[start:end]
	if len(piece) > maxParsedBytes {
		return nil, errValueTooLarge
	}
	r.lineOffset = r.lines.at(start) - 1
	documents, err := parseYAML(piece)
	if err != nil && strings.Contains(err.Error(), "unknown anchor") {
		// The anchor may be in another piece. The parser remembers those of an earlier document.
		documents, err = parseYAML(declareAnchors(piece) + "\n---\n" + strings.TrimPrefix(piece, "---"))
		documents = documents[min(1, len(documents)):]
		r.lineOffset -= 2
	}
	switch {
	case err != nil && strings.Contains(err.Error(), "max depth"):
		return nil, compose.ErrTooDeep
	case err != nil && start > 0:
		return nil, fmt.Errorf("counting from line %d, %w", r.lines.at(start), err)
	}
	return documents, err
}

func parseYAML(text string) (documents []*yaml.Node, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		document := new(yaml.Node)
		err := decoder.Decode(document)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}

// declareAnchors returns a line of YAML with an anchor for everything in a text that looks like an alias.
func declareAnchors(text string) string {
	var anchors []string
	for _, after := range strings.Split(text, "*")[1:] {
		rest := strings.TrimLeft(after, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")
		if len(rest) < len(after) {
			anchors = append(anchors, "&"+after[:len(after)-len(rest)]+" 0")
		}
	}
	return "[" + strings.Join(anchors, ", ") + "]"
}

// write writes a node under a key that stands on a line of the piece.
func (r *yamlReader) write(n *yaml.Node, key string, line int, keyComment string) {
	line += r.lineOffset
	if len(n.Content) == 0 {
		r.out.comment(strings.TrimSpace(keyComment+" "+comments(n)), line)
		r.out.scalar(key, scalarText(n), line)
		return
	}
	r.out.open(key, line)
	r.out.comment(strings.TrimSpace(keyComment+" "+comments(n)), line)
	if hasCustomTag(n) {
		r.out.scalar("", n.Tag, line)
	}
	r.writeMembers(n)
	r.out.close()
}

func (r *yamlReader) writeMembers(n *yaml.Node) {
	for i := 0; i < len(n.Content) && r.out.err == nil; i++ {
		member := n.Content[i]
		if n.Kind != yaml.MappingNode {
			r.write(member, "", member.Line, "")
			continue
		}
		i++
		r.write(n.Content[i], keyText(member), member.Line, comments(member))
	}
}

func comments(n *yaml.Node) string {
	if n.HeadComment == "" && n.LineComment == "" && n.FootComment == "" {
		return ""
	}
	return strings.TrimSpace(n.HeadComment + " " + n.LineComment + " " + n.FootComment)
}

// hasCustomTag is true of a tag such as !Ref, which changes what a value means.
func hasCustomTag(n *yaml.Node) bool {
	return n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!")
}

func scalarText(n *yaml.Node) string {
	switch {
	case n.Kind == yaml.AliasNode: // It is not expanded: a few lines of them can stand for gigabytes.
		return "*" + n.Value
	case hasCustomTag(n):
		return n.Tag + " " + n.Value
	}
	return n.Value
}

// keyText also reads a key that is a list or a mapping, such as the placeholder {{ name }}.
func keyText(n *yaml.Node) string {
	if len(n.Content) == 0 {
		return scalarText(n)
	}
	parts := make([]string, len(n.Content))
	for i, part := range n.Content {
		parts[i] = keyText(part)
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}
