package text

import (
	"strings"
	"testing"

	"github.com/anole/anole/sdk"
)

// BenchmarkMarkdown reports allocations too, because they cost far more as Wasm than they do here.
func BenchmarkMarkdown(b *testing.B) {
	const line = "The boiler is serviced each autumn, before the first cold week, by the same firm.\n"
	paragraph := strings.Repeat(line, 4) + "\n"
	for _, sample := range []struct{ name, unit string }{
		{"prose", paragraph},
		{"list", "- an item\n"},
		{"nested", "- an item\n  - a part\n    - a detail\n  - a part\n"},
		{"tasks", "- [x] a task\n"},
		{"notes", "## Care of `boiler`\n\n" + paragraph + "See [the plan](plan.md) and *ask*.\n\n" +
			"- drain it\n- check `valve`\n- call the firm\n\n```sh\nmake heat\nmake test\n```\n\n"},
	} {
		b.Run(sample.name, func(b *testing.B) {
			file := sdk.File{Name: "a.md", Data: []byte(strings.Repeat(sample.unit, 1<<18/len(sample.unit)))}
			b.SetBytes(int64(len(file.Data)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := load(nil, file); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
