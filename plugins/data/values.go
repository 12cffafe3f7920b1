package data

import (
	"github.com/anole/anole/plugins/internal/blobs"
	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/plugins/internal/compose"
)

const (
	// A record is at most what the structure chunker keeps whole by default.
	maxRecordBytes = 2000
	// A mapping that is not an item of a list is one record only while it is small.
	maxGroupBytes = 800
	// A list of scalars goes on one line if neither an item nor the whole list has more bytes than these.
	maxJoinedItem = 80
	maxJoinedList = 200
	// A longer list of numbers goes on lines of about this length.
	maxNumberLine = 1000
)

type eventKind uint8

const (
	opening eventKind = iota
	closing
	scalar
	// nextScalar is an item of a list that goes on the line of the one before it.
	nextScalar
	comment
)

// event is one step through a file.
type event struct {
	kind eventKind
	// isRecord says that the mapping or list that opens here is small enough to stay in one chunk.
	isRecord bool
	line     int
	// An item of a list has no key.
	key, text string
}

// container is a mapping or a list that has opened and not closed.
type container struct {
	// firstEvent is the number of its opening event, and sizeBefore is the size of all earlier events.
	firstEvent, sizeBefore int
	pathLength             int
	// isJoinable says that it has held only short scalars without keys, of joinedLength bytes in all.
	isJoinable   bool
	joinedLength int
}

// values takes a file's values in order, and passes them to the printer. It holds them back only until it knows whether
// they make a record, so its memory does not grow with the size of the file.
type values struct {
	printer  printer
	fileSize int
	// queue has the events that are held back. Those before it have been printed.
	queue   []event
	printed int
	stack   []container
	// oversized counts the containers at the bottom of the stack that have outgrown a record.
	oversized int
	// size is about the length of the text of all events so far.
	size int
	// numbers is the length of the numbers on the current line, or zero if the last event was no number.
	numbers int
	// err is set when the format's reader should stop.
	err error
}

func newValues(w *compose.Writer, fileSize int) *values {
	w.Grow(fileSize + fileSize/2)
	return &values{printer: printer{out: w}, fileSize: fileSize}
}

// open starts a mapping or a list.
func (v *values) open(key string, line int) {
	if len(v.stack) >= compose.MaxDepth {
		v.err = compose.ErrTooDeep
	}
	v.noteMember(false)
	v.stack = append(v.stack, container{
		firstEvent: v.printed + len(v.queue), sizeBefore: v.size, pathLength: v.pathLength(key), isJoinable: true,
	})
	v.add(event{kind: opening, key: key, line: line}, 0)
}

// close ends the innermost mapping or list.
func (v *values) close() {
	last := len(v.stack) - 1
	c := v.stack[last]
	v.stack = v.stack[:last]
	v.oversized = min(v.oversized, last)
	v.numbers = 0
	if c.firstEvent < v.printed {
		// The container was too large to hold back, so it is no record.
		v.add(event{kind: closing}, 0)
		return
	}

	start := &v.queue[c.firstEvent-v.printed]
	members := v.queue[c.firstEvent-v.printed+1:]
	switch {
	case len(members) == 0:
		// An empty container is written as its key alone.
		start.kind = scalar
		v.size += c.pathLength + 2
		v.release()
		return
	case c.isJoinable && c.joinedLength <= maxJoinedList:
		// A short list of scalars goes on one line.
		for i := range members[1:] {
			members[i+1].kind = nextScalar
		}
		v.size = c.sizeBefore + c.pathLength + c.joinedLength + 2*len(members)
	case last == 0 && start.key == "" && members[0].kind == opening && members[0].key == "":
		// The items of an outermost list are records, however few they are.
	case start.key == "":
		start.isRecord = v.size-c.sizeBefore <= maxRecordBytes
	default:
		start.isRecord = v.size-c.sizeBefore <= maxGroupBytes
	}
	v.add(event{kind: closing}, 0)
}

func (v *values) scalar(key, text string, line int) {
	text = blobs.Replace(text)
	isItem := key == "" && len(v.stack) > 0 && len(text) <= maxJoinedItem
	e := event{kind: scalar, key: key, text: text, line: line}
	size := v.pathLength(key) + len(text) + 2
	numbers := v.numbers
	v.noteMember(isItem)
	if isItem {
		v.stack[len(v.stack)-1].joinedLength += len(text)
	}
	if isItem && isNumber(text) {
		v.numbers = len(text) + 2
		if numbers > 0 && numbers < maxNumberLine {
			e.kind = nextScalar
			size = len(text) + 2
			v.numbers += numbers
		}
	}
	v.add(e, size)
}

// comment adds a line that has no path.
func (v *values) comment(text string, line int) {
	if text == "" {
		return
	}
	text = blobs.Replace(text)
	v.noteMember(false)
	v.add(event{kind: comment, text: text, line: line}, len(text)+1)
}

// finish prints what is left, once every container has closed.
func (v *values) finish() error {
	v.printer.flush()
	return v.err
}

func (v *values) noteMember(isJoinable bool) {
	v.numbers = 0
	if len(v.stack) > 0 && !isJoinable {
		v.stack[len(v.stack)-1].isJoinable = false
	}
}

func (v *values) pathLength(key string) int {
	length := len(key) + 1
	if len(v.stack) > 0 {
		length += v.stack[len(v.stack)-1].pathLength
	}
	return min(length, maxPathBytes)
}

func (v *values) add(e event, size int) {
	v.queue = append(v.queue, e)
	v.size += size
	v.release()
}

// release prints the events before the first container that may yet be a record.
func (v *values) release() {
	for v.oversized < len(v.stack) && v.size-v.stack[v.oversized].sizeBefore > 2*maxRecordBytes {
		v.oversized++
	}
	ready := len(v.queue)
	if v.oversized < len(v.stack) {
		ready = v.stack[v.oversized].firstEvent - v.printed
	}
	if ready == 0 {
		return
	}
	for i := range ready {
		v.printer.print(&v.queue[i])
	}
	v.queue = append(v.queue[:0], v.queue[ready:]...)
	v.printed += ready
	if v.printer.out.Outgrows(v.fileSize) {
		v.err = errTooMuchText
	}
}

func isNumber(text string) bool {
	for i := range len(text) {
		c := text[i]
		if !chars.IsDigit(c) && c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E' {
			return false
		}
	}
	return text != ""
}
