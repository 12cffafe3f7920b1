package data

import (
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/sdk"
)

const (
	// A path of over maxPathBytes loses its start.
	maxPathBytes = 200
	// maxRunBytes is how much text is gathered before it goes to the document.
	maxRunBytes = 64 << 10
)

// printer writes each value on a line with the path of its keys. A path has no positions in lists: they would
// mean nothing to a search, and adding one item would change the text of all that follow.
type printer struct {
	out *compose.Writer
	// path is the keys of the open containers, and pathEnds has its length before each of them opened.
	path     []byte
	pathEnds []int
	// recordDepth counts the open containers up to the record that is being written. Outside one it is zero.
	recordDepth int
	record      sdk.Range

	// run holds the latest lines, which can all be cited by one mark. Either they come from consecutive lines of the
	// file, or they all come from the same line. runLines counts them.
	run      []byte
	runLines int
	mark     sdk.Mark
}

func (p *printer) print(e *event) {
	switch e.kind {
	case opening:
		p.pushKey(e.key)
		if e.isRecord && p.recordDepth == 0 {
			p.flush()
			p.out.Break()
			p.recordDepth = len(p.pathEnds)
			p.record = sdk.Range{}
		}
	case closing:
		if p.recordDepth == len(p.pathEnds) {
			p.flush()
			p.out.Block(sdk.BlockRecord, p.record)
			p.out.Break()
			p.recordDepth = 0
		}
		p.popKey()
	case scalar:
		p.pushKey(e.key)
		p.scalar(e.text, e.line)
		p.popKey()
	case nextScalar:
		if p.runLines == 0 { // The items before it were empty, and had no path to show.
			p.scalar(e.text, e.line)
			return
		}
		p.run = append(p.run, ", "...)
		p.run = append(p.run, compose.Squeeze(e.text)...)
	case comment:
		p.comment(compose.Squeeze(e.text), e.line)
	}
}

func (p *printer) comment(text string, line int) {
	if text != "" {
		p.startLine(line)
		p.run = append(p.run, text...)
	}
}

func (p *printer) pushKey(key string) {
	p.pathEnds = append(p.pathEnds, len(p.path))
	if key != "" && len(p.path) > 0 {
		p.path = append(p.path, '.')
	}
	p.path = append(p.path, compose.Squeeze(key)...)
}

func (p *printer) popKey() {
	last := len(p.pathEnds) - 1
	p.path = p.path[:p.pathEnds[last]]
	p.pathEnds = p.pathEnds[:last]
}

// scalar writes a value after its path. A string may take several lines, which are all cited by the line of the file on
// which it starts.
func (p *printer) scalar(text string, line int) {
	if len(p.path) == 0 && compose.Squeeze(text) == "" {
		return
	}
	p.startLine(line)
	// The value's own key is never cut, as it may be a whole sentence that is written nowhere else.
	cut := min(len(p.path)-maxPathBytes, p.pathEnds[len(p.pathEnds)-1])
	if cut > 0 {
		p.run = append(p.run, "…"...)
		p.run = append(p.run, strings.ToValidUTF8(string(p.path[cut:]), "")...)
	} else {
		p.run = append(p.run, p.path...)
	}
	if len(p.path) > 0 {
		p.run = append(p.run, ':')
	}
	if compose.IsSqueezed(text) && text != "" && len(p.path) > 0 {
		p.run = append(p.run, ' ')
		p.run = append(p.run, text...)
		return
	}
	isFirst := true
	for text != "" {
		var words string
		words, text, _ = strings.Cut(text, "\n")
		words = compose.Squeeze(words)
		switch {
		case words == "":
			continue
		case !isFirst:
			p.startLine(line)
			p.run = append(p.run, "  "...)
		case len(p.path) > 0:
			p.run = append(p.run, ' ')
		}
		p.run = append(p.run, words...)
		isFirst = false
	}
}

// startLine begins a line of text that comes from a line of the file.
func (p *printer) startLine(line int) {
	line = max(line, 1)
	if p.runLines == 1 {
		p.mark.Fixed = line == p.mark.Line
	}
	cited := p.mark.Line + p.runLines
	if p.mark.Fixed {
		cited = p.mark.Line
	}
	if p.runLines > 0 && line == cited && len(p.run) < maxRunBytes {
		p.run = append(p.run, '\n')
		p.runLines++
		return
	}
	p.flush()
	// A single line suits either kind of mark. Keeping the last mark's kind often makes a new mark unnecessary.
	p.mark.Line = line
	p.runLines = 1
}

func (p *printer) flush() {
	if p.runLines == 0 {
		return
	}
	p.out.Mark(p.mark)
	written := p.out.SqueezedLines(p.run, p.runLines)
	if p.record.End == 0 {
		p.record.Start = written.Start
	}
	p.record.End = written.End
	p.run = p.run[:0]
	p.runLines = 0
}
