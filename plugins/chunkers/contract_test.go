package chunkers

import (
	"errors"
	"flag"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/anole/anole/plugins/text"
	"github.com/anole/anole/sdk"
)

// TestMain fixes rapid's seed. -rapid.seed=0 draws a new one.
func TestMain(m *testing.M) {
	err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1000"))
	if err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// markdown loads a source, or gives an empty document if it is refused.
func markdown(source string) sdk.Document {
	docs, _ := text.Loader().Load(nil, sdk.File{Name: "a.md", Data: []byte(source)})
	return append(docs, sdk.Document{})[0]
}

// chunk runs a chunker and checks what every chunker promises.
func chunk(t failer, c sdk.Chunker, settings sdk.Settings, doc sdk.Document) (ranges []sdk.Range, texts []string) {
	t.Helper()
	ranges, err := c.Chunk(settings, doc)
	if err != nil {
		t.Fatalf("%s: %v", c.Name, err)
	}
	last := sdk.Range{Start: -1}
	for _, r := range ranges {
		if r.Start <= last.Start || r.End <= last.End || r.End <= r.Start {
			t.Fatalf("%s: %v follows %v", c.Name, r, last)
		}
		s := doc.Text[r.Start:r.End]
		if !utf8.ValidString(s) || s != strings.TrimSpace(s) {
			t.Fatalf("%s: chunk %q is not trimmed or splits a character", c.Name, s)
		}
		gap := doc.Text[min(last.End, r.Start):r.Start]
		if strings.TrimSpace(gap) != "" {
			t.Fatalf("%s: %q is in no chunk", c.Name, gap)
		}
		last = r
		texts = append(texts, s)
	}
	tail := doc.Text[last.End:]
	if strings.TrimSpace(tail) != "" {
		t.Fatalf("%s: the end, %q, is in no chunk", c.Name, tail)
	}
	return ranges, texts
}

// checkAll runs every chunker and checks the limits that its settings set.
func checkAll(t failer, doc sdk.Document, size, overlap int) {
	t.Helper()
	settings := sdk.Settings{"size": size, "overlap": overlap}
	atMost := func(c sdk.Chunker, limit int, measure func(string) int) []sdk.Range {
		ranges, texts := chunk(t, c, settings, doc)
		for _, s := range texts {
			if measure(s) > limit {
				t.Fatalf("%s: %q is longer than %d", c.Name, s, limit)
			}
		}
		return ranges
	}
	atMost(Recursive(), size, runeCount)
	atMost(Words(), size, func(s string) int { return len(strings.Fields(s)) })

	size = max(size, 20)
	settings["size"] = size
	if len(doc.Blocks) == 0 {
		atMost(Structure(), size, runeCount)
		return
	}
	for _, r := range atMost(Structure(), 3*size, runeCount) {
		for _, b := range blocksOf(doc, size) {
			if b.whole && b.Start < r.End && r.End < b.End && len(doc.Marks) < 2 {
				t.Fatalf("structure: block %q was cut", doc.Text[b.Start:b.End])
			}
		}
	}
}

var pieces = []string{
	"word", "Another", "end.", "so,", "see:", "e.g.", " ", " ", " ", "\n", "\n\n", "\t", "\u3000", "\u00A0",
	strings.Repeat(" ", 70), "密钥", "。", "」", "e\u0301", "\u0301", "\u200D", "👩‍🔬",
	strings.Repeat("x", 90), "\n- ", "\n1. ", "\n# ", "\n## ", "\n```\n", "\na | b\n-|-\n",
}

func drawText(t *rapid.T) string {
	least := rapid.IntRange(0, 200).Draw(t, "least")
	drawn := rapid.SliceOfN(rapid.SampledFrom(pieces), least, 300).Draw(t, "pieces")
	return strings.Join(drawn, "")
}

func TestAnyMarkdown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 200).Draw(t, "size")
		checkAll(t, markdown(drawText(t)), size, rapid.IntRange(0, size-1).Draw(t, "overlap"))
	})
}

// Other loaders may put blocks and pages anywhere, even in the middle of a word.
func TestAnyStructure(t *testing.T) {
	kinds := []sdk.BlockKind{sdk.BlockHeading, sdk.BlockHeading, sdk.BlockCode, sdk.BlockRecord, "unknown"}
	rapid.Check(t, func(t *rapid.T) {
		doc := sdk.Document{Text: drawText(t)}
		after := func(i int) int { return advance(doc.Text, i, rapid.IntRange(0, 150).Draw(t, "gap")) }
		i := 0
		for range rapid.IntRange(0, 20).Draw(t, "blocks") {
			var b sdk.Block
			b.Kind = rapid.SampledFrom(kinds).Draw(t, "kind")
			b.Level = rapid.IntRange(1, 3).Draw(t, "level")
			b.Start = after(i)
			b.End = after(b.Start)
			doc.Blocks = append(doc.Blocks, b)
			i = b.End
		}
		at := 0
		for page := range rapid.IntRange(0, 5).Draw(t, "pages") {
			doc.Marks = append(doc.Marks, sdk.Mark{At: at, Page: page + 1})
			at = after(at)
		}
		checkAll(t, doc, rapid.IntRange(20, 100).Draw(t, "size"), 0)
	})
}

func FuzzChunkers(f *testing.F) {
	f.Add(strings.Join(pieces, ""), uint8(30), uint8(5))
	f.Add("# A\n\nRun:\n\n```\ncode\n```\n\nDone. 密钥。", uint8(0), uint8(0))
	f.Fuzz(func(t *testing.T, source string, size, overlap uint8) {
		checkAll(t, markdown(source), int(size)+1, int(min(size, overlap)))
	})
}

func TestInvalidSettings(t *testing.T) {
	for _, c := range []struct {
		chunker  sdk.Chunker
		settings sdk.Settings
		says     string
	}{
		{Recursive(), sdk.Settings{"size": 50}, "overlap (50) must be less than size (50)"},
		{Words(), sdk.Settings{"overlap": 300}, "overlap (300) must be less than size (200)"},
		{Words(), sdk.Settings{"overlap": -1}, "overlap is -1"},
		{Structure(), sdk.Settings{"size": 0}, "size is 0"},
	} {
		_, err := c.chunker.Chunk(c.settings, sdk.Document{Text: "text"})
		e, ok := errors.AsType[*sdk.Error](err)
		if !ok || e.Code != sdk.InvalidSettings || !strings.Contains(e.Message, c.says) {
			t.Errorf("%s with %v: got %v, want %q", c.chunker.Name, c.settings, err, c.says)
		}
	}
}
