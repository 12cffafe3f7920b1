package annotate

import (
	"reflect"
	"strings"
	"testing"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

const classSource = `import x
// A class.
class Tx {
  int a, b;
  void commit() {
    first();
    second();
  }
}
void Tx::open() {}
void Tx::close() {}
`

// between returns the range of classSource from the start of one text to the end of another.
func between(first, last string) sdk.Range {
	start := strings.Index(classSource, first)
	return sdk.Range{Start: start, End: start + strings.Index(classSource[start:], last) + len(last)}
}

func classDocument() *sdk.Document {
	define := func(name string, r sdk.Range, scope ...string) sdk.Definition {
		at := r.Start + strings.Index(classSource[r.Start:], name)
		return sdk.Definition{Name: name, Kind: "k", Scope: scope, Range: r, NameAt: at}
	}
	return &sdk.Document{Text: classSource, Marks: []sdk.Mark{{Line: 1}}, Definitions: []sdk.Definition{
		define("Tx", between("// A", "\n}")),
		define("a", between("int a", ";")),
		define("b", between("int a", ";")),
		define("commit", between("void commit", "}")),
		define("open", between("void Tx::open", "}"), "Tx"),
		define("close", between("void Tx::close", "}"), "Tx"),
	}}
}

func TestHeadingsAreTheSymbolsPath(t *testing.T) {
	for r, want := range map[sdk.Range]string{
		between("import", "x"):              "",
		between("import", "{"):              "",
		between("// A", "b;"):               "Tx",
		between("  void commit", "\n}"):     "Tx > commit",
		between("second", ";"):              "Tx > commit",
		between("int a", "first"):           "Tx",
		between("void Tx::open", "}"):       "Tx > open",
		between("void Tx::open", "close()"): "Tx",
	} {
		chunk := Chunks(classDocument(), []sdk.Range{r})[0]
		if got := strings.Join(chunk.Headings, " > "); got != want {
			t.Errorf("%q is under %q, want %q", classSource[r.Start:r.End], got, want)
		}
	}
}

func TestADefinitionBelongsToTheChunkWithItsName(t *testing.T) {
	chunks := Chunks(classDocument(), []sdk.Range{
		between("import", "class."), between("class Tx", "first"), between("void commit", "open"),
	})
	inTx := []string{"Tx"}
	want := [][]corpus.Definition{nil, {
		{Name: "Tx", Kind: "k", Line: 3, Lines: [2]int{2, 9}},
		{Name: "a", Scope: inTx, Kind: "k", Line: 4, Lines: [2]int{4, 4}, Depth: 1},
		{Name: "b", Scope: inTx, Kind: "k", Line: 4, Lines: [2]int{4, 4}, Depth: 1},
		{Name: "commit", Scope: inTx, Kind: "k", Line: 5, Lines: [2]int{5, 8}, Depth: 1},
	}, {
		{Name: "open", Scope: inTx, Kind: "k", Line: 10, Lines: [2]int{10, 10}},
	}}
	for i, c := range chunks {
		if !reflect.DeepEqual(c.Defines, want[i]) {
			t.Errorf("chunk %d defines %+v, want %+v", i, c.Defines, want[i])
		}
	}
}
