package render

import (
	"strings"

	"github.com/anole/anole/sdk"
)

// lines lays out text whose line breaks matter. The numbers, if there are any, are keyed by where each line starts.
func (r *renderer) lines(class string, numbers map[int]int) []*Node {
	all := element("div", "lines "+class)
	visible := sdk.Range{Start: r.lineStart(r.visible.Start), End: r.visible.End}
	for _, line := range r.split(visible, "\n") {
		node := r.block("div", line, func() []*Node { return r.text(line) })
		if node != nil {
			node.Number = numbers[line.Start]
			all.Children = append(all.Children, node)
		}
	}
	return []*Node{all}
}

// lineNumbers returns the number in the file of each visible line, keyed by where the line starts.
// Each chunk knows its first line, and the others are counted from there.
func (r *renderer) lineNumbers() map[int]int {
	numbers := map[int]int{}
	for _, chunk := range r.Chunks {
		blankLines := len(r.source(chunk.Range)) - len(strings.TrimLeft(r.source(chunk.Range), "\n"))
		numbers[r.lineStart(chunk.Start+blankLines)] = chunk.Lines[0]
	}
	start := r.lineStart(min(r.Chunks[0].Start, r.visible.Start))
	number := 0
	if start == 0 && !r.StartsMidway {
		number = 1
	}
	for _, line := range r.split(sdk.Range{Start: start, End: r.visible.End}, "\n") {
		if numbers[line.Start] > 0 {
			number = numbers[line.Start]
		}
		if number > 0 {
			numbers[line.Start] = number
			number++
		}
	}
	return numbers
}
