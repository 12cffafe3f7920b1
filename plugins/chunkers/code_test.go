package chunkers

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/sdk"
)

// codeDocument reads a text in which "«" and a letter open a definition and "»" closes it.
// The letter is f for a function, c for a class and v for a variable.
func codeDocument(marked string) sdk.Document {
	kinds := map[byte]string{'f': "function", 'c': "class", 'v': "variable"}
	var doc sdk.Document
	var open []int
	for marked != "" {
		at := len(doc.Text)
		switch {
		case strings.HasPrefix(marked, "«"):
			open = append(open, len(doc.Definitions))
			d := sdk.Definition{Name: "name", Kind: kinds[marked[len("«")]], Range: sdk.Range{Start: at}, NameAt: at}
			doc.Definitions = append(doc.Definitions, d)
			marked = marked[len("«f"):]
		case strings.HasPrefix(marked, "»"):
			doc.Definitions[open[len(open)-1]].End = at
			open = open[:len(open)-1]
			marked = marked[len("»"):]
		default:
			doc.Text += marked[:1]
			marked = marked[1:]
		}
	}
	return doc
}

func TestCodeIsCutBetweenDefinitions(t *testing.T) {
	steps := func(n int) string { return strings.Repeat("    step();\n", n) }
	for name, chunks := range map[string][]string{
		"functions stand alone, and variables share": {
			"import a\n«vint a;»\n«vint b;»",
			"«f// One.\nvoid one() {}»",
			"«fvoid two() {}»",
			"main();",
		},
		"a short class stays whole": {
			"«cclass A {\n  «fvoid one() {\n  }»\n  «fvoid two() {\n  }»\n}»",
		},
		"a long class is cut between its members": {
			"«c// A class.\nclass A {\n  «vint a;»",
			"«fvoid one() {\n" + steps(5) + "  }»\n private:",
			"«fvoid two() {\n" + steps(25) + "  }»\n}»",
		},
		"a bare opening goes with the first member": {
			"«cclass A {\n  «fvoid one() {\n" + steps(5) + "  }»",
			"«fvoid two() {\n" + steps(5) + "  }»\n}»",
		},
		"a long function is cut at blank lines, before comments": {
			"«fvoid one() {\n" + steps(12) + "    done();",
			"// Next.\n" + steps(12) + "    done();",
			"// Last.\n" + steps(12) + "}»",
		},
	} {
		doc := codeDocument(strings.Join(chunks, "\n\n"))
		var got, want []string
		for _, r := range cutStructure(doc, 200) {
			got = append(got, doc.Text[r.Start:r.End])
		}
		unmark := strings.NewReplacer("«f", "", "«c", "", "«v", "", "»", "")
		for _, chunk := range chunks {
			want = append(want, unmark.Replace(chunk))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestChunksOfCodeCoverItsText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"\n", "\n\n", " ", "\t", "}", "// é", "step();", strings.Repeat("é", 70), "\u00a0"}
	var write func(depth int) string
	write = func(depth int) (text string) {
		for range 1 + random.IntN(8) {
			if depth < 3 && random.IntN(4) == 0 {
				text += "«" + string("fcv"[random.IntN(3)]) + write(depth+1) + "»"
			} else {
				text += pieces[random.IntN(len(pieces))]
			}
		}
		return text
	}
	for range 5000 {
		doc := codeDocument(write(0))
		end := 0
		for _, r := range append(cutStructure(doc, 20), sdk.Range{Start: len(doc.Text), End: -1}) {
			isTrimmed := r.End < 0 || r.Start < r.End && trim(doc.Text, r.Start, r.End) == r
			if r.Start < end || !isTrimmed || strings.TrimSpace(doc.Text[end:r.Start]) != "" {
				t.Fatalf("bad chunk %v after %d in %+v", r, end, doc)
			}
			end = r.End
		}
	}
}
