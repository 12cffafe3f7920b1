package data

import (
	"cmp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The parser cannot work through a document without building its tree. A large one is therefore cut by its
// indentation into runs of entries, each of which is YAML by itself. A cut inside a quoted string or brackets
// leaves a piece that does not parse, so it cannot pass unseen.

// documentEnd returns the offset of the next line that starts a document, or the end of the text.
func documentEnd(text string, start int) int {
	hasContent := false
	for at := start; at < len(text); {
		line := lineAt(text, at)
		isMarker := startsWithIndicator(line, "---")
		if hasContent && (isMarker || strings.HasPrefix(line, "%YAML") || strings.HasPrefix(line, "%TAG")) {
			return at
		}
		hasContent = hasContent || indentOf(line) >= 0 && line[0] != '%'
		at += len(line)
	}
	return len(text)
}

// lineAt returns the line that starts at an offset, with its end.
func lineAt(text string, at int) string {
	length := strings.IndexByte(text[at:], '\n')
	if length < 0 {
		return text[at:]
	}
	return text[at : at+length+1]
}

// indentOf returns -1 for a line that is blank or a comment.
func indentOf(line string) int {
	for i := range len(line) {
		switch line[i] {
		case ' ', '\t':
		case '#', '\n':
			return -1
		default:
			return i
		}
	}
	return -1
}

func isItem(line string) bool {
	return startsWithIndicator(strings.TrimLeft(line, " "), "-")
}

// startsWithIndicator reports whether a line starts with an indicator such as "-", which white space must follow.
func startsWithIndicator(line, indicator string) bool {
	return strings.HasPrefix(line, indicator) && (len(line) == len(indicator) || line[len(indicator)] <= ' ')
}

// firstContent returns the offset of the first line that is not blank, a comment or a document's marker.
func (r *yamlReader) firstContent(start, end int) int {
	for start < end {
		line := lineAt(r.text, start)
		isMarker := strings.HasPrefix(line, "%") || strings.HasPrefix(line, "---") && indentOf(line[3:]) < 0
		if indentOf(line) >= 0 && !isMarker {
			break
		}
		start += len(line)
	}
	return start
}

// isBlock reports whether a part of the text is a list or a mapping whose entries start lines.
func (r *yamlReader) isBlock(start, end int) bool {
	line := strings.TrimSpace(lineAt(r.text[:end], r.firstContent(start, end)))
	isKey := strings.Contains(line, ": ") || strings.HasSuffix(line, ":")
	return isItem(line) || isKey && strings.IndexAny(line, "[{?") != 0 && !strings.HasPrefix(line, "---")
}

// document writes one large document, or several small ones.
func (r *yamlReader) document(start, end int) error {
	if end-start > r.pieceSize && r.isBlock(start, end) {
		return r.block("", r.lines.at(start), start, end)
	}
	documents, err := r.parse(start, end)
	for _, document := range documents {
		r.write(document, "", document.Line, "")
	}
	return cmp.Or(err, r.out.err)
}

// block writes a large list or mapping under a key.
func (r *yamlReader) block(key string, line, start, end int) error {
	r.out.open(key, line)
	defer r.out.close()
	if r.out.err != nil {
		return r.out.err
	}
	unwritten := start
	for at := start; at < end; {
		next := r.entryEnd(at, end)
		var err error
		switch {
		case next-at > r.pieceSize:
			err = cmp.Or(r.entries(unwritten, at), r.largeEntry(at, next))
			unwritten = next
		case next-unwritten > r.pieceSize || next == end:
			err = r.entries(unwritten, next)
			unwritten = next
		}
		if err != nil {
			return err
		}
		at = next
	}
	return nil
}

// entryEnd returns where the entry after the one at start begins, with the comments above it.
func (r *yamlReader) entryEnd(start, end int) int {
	at := r.firstContent(start, end)
	first := lineAt(r.text[:end], at)
	indent := indentOf(first)
	at += len(first)
	afterContent := at
	for at < end {
		line := lineAt(r.text, at)
		at += len(line)
		lineIndent := indentOf(line)
		switch {
		case lineIndent < 0:
			// What looks like an indented comment may be a line of a string.
			if strings.IndexByte(line, '#') > indent {
				afterContent = at
			}
		// The items of a key's list need not be indented.
		case lineIndent > indent, isItem(line) && !isItem(first), startsNoEntry(line[lineIndent:]):
			afterContent = at
		default:
			return afterContent
		}
	}
	return end
}

// startsNoEntry is true of a line that belongs to the entry above it although it is not indented. That is a closing
// bracket, the ": value" that follows a "? key", or the "..." that ends a document.
func startsNoEntry(line string) bool {
	return line[0] == ']' || line[0] == '}' || startsWithIndicator(line, ":") || startsWithIndicator(line, "...")
}

// entries writes whole entries of the list or mapping that is open.
func (r *yamlReader) entries(start, end int) error {
	documents, err := r.parse(start, end)
	for _, document := range documents {
		root := document.Content[0]
		r.out.comment(strings.TrimSpace(comments(document)+" "+comments(root)), root.Line+r.lineOffset)
		if root.Kind == yaml.ScalarNode {
			r.out.scalar("", root.Value, root.Line+r.lineOffset)
		}
		r.writeMembers(root)
	}
	return cmp.Or(err, r.out.err)
}

// largeEntry cuts up an entry's value too, if that is a list or a mapping.
func (r *yamlReader) largeEntry(start, end int) error {
	at := r.firstContent(start, end)
	head := lineAt(r.text[:end], at)
	if isItem(head) {
		return r.largeItem(start, at, end)
	}
	if head == "" {
		return r.entries(start, end)
	}
	documents, err := r.parse(start, at+len(head))
	if err != nil || len(documents) != 1 || head[indentOf(head)] == '?' || !r.isBlock(at+len(head), end) {
		return r.entries(start, end)
	}
	pair := documents[0].Content[0].Content
	if len(pair) != 2 || pair[1].Kind != yaml.ScalarNode || pair[1].Value != "" || pair[1].Style != 0 {
		return r.entries(start, end)
	}
	line := r.lines.at(at)
	r.out.comment(strings.TrimSpace(comments(documents[0])+" "+comments(pair[0])+" "+comments(pair[1])), line)
	return r.block(keyText(pair[0]), line, at+len(head), end)
}

// largeItem cuts up a large item of a list. With its dash replaced by a space, the item is a YAML text of its own.
func (r *yamlReader) largeItem(start, dashLine, end int) error {
	dash := dashLine + strings.IndexByte(r.text[dashLine:], '-')
	text := r.text[start:dash] + " " + r.text[dash+1:end]
	inner := &yamlReader{
		out: r.out, text: text, pieceSize: r.pieceSize, lines: lineCounter{text: text, breaks: r.lines.at(start) - 1},
	}
	value := strings.TrimSpace(lineAt(text, inner.firstContent(0, len(text))))
	// An item that starts with an anchor, a tag or a string cannot be cut by indentation, because its first line need
	// not be aligned with the lines below.
	if strings.IndexAny(value, `&!|>"'`) == 0 || !inner.isBlock(0, len(text)) {
		return r.entries(start, end)
	}
	return inner.block("", r.lines.at(dashLine), 0, len(text))
}
