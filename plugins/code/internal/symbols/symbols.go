// Package symbols finds the definitions in source code, with tree-sitter's grammars and the queries in this folder.
//
// The queries follow the conventions of tree-sitter's tag queries, and capture these:
//
//	@definition.KIND   the node of a definition
//	@declaration.KIND  the same for a secondary one, such as a prototype
//	@name              its name
//	@path              in place of @name: a name that may have qualifiers, such as "A::B<T>"
//	@declarator        in place of @name: a declarator of C, such as "*A::name(int)"
//	@scope             what it belongs to, such as a method's receiver
//	@lead              a comment, decorator or attribute, which belongs to the definition below it
//	@ignore            a name that defines nothing, although another pattern matches it
package symbols

import (
	"embed"
	"fmt"
	"math"
	"strings"

	"github.com/anole/anole/plugins/code/internal/cfamily"
	"github.com/anole/anole/plugins/code/internal/treesitter"
	"github.com/anole/anole/sdk"
)

const (
	// maxText keeps a syntax tree, which takes some 30 times the room of its text, within the parser's memory.
	maxText = 12 << 20
	// maxDefinitions is far beyond any file that is written by hand, and bounds a reply.
	maxDefinitions = 200_000
	anyDepth       = math.MaxInt32
	// goDepth reaches an interface's methods, and no statement in a function.
	goDepth = 4
)

//go:embed queries
var queryFiles embed.FS

// queries has the query for each language. Only Go has all its definitions near the top of the syntax tree, so the
// other languages are searched to any depth.
var queries = map[string]*treesitter.Query{
	"c":          newQuery("c", anyDepth, "c"),
	"cpp":        newQuery("cpp", anyDepth, "c", "cpp"),
	"csharp":     newQuery("c_sharp", anyDepth, "csharp"),
	"go":         newQuery("go", goDepth, "go"),
	"java":       newQuery("java", anyDepth, "java"),
	"javascript": newQuery("javascript", anyDepth, "ecmascript", "javascript"),
	"php":        newQuery("php", anyDepth, "php"),
	"python":     newQuery("python", anyDepth, "python"),
	"ruby":       newQuery("ruby", anyDepth, "ruby"),
	"rust":       newQuery("rust", anyDepth, "rust"),
	"typescript": newQuery("typescript", anyDepth, "ecmascript", "typescript"),
	"tsx":        newQuery("tsx", anyDepth, "ecmascript", "typescript"),
}

func newQuery(grammar string, maxDepth int, files ...string) *treesitter.Query {
	q := &treesitter.Query{Grammar: grammar, MaxDepth: maxDepth}
	for _, name := range files {
		source, err := queryFiles.ReadFile("queries/" + name + ".scm")
		if err != nil {
			panic(err)
		}
		q.Source += string(source)
	}
	return q
}

// Find returns the definitions in a file's text, in the contract's order, and none if the language has no grammar.
// An error that is not an [*sdk.Error] says why this very text has none.
func Find(language, extension, text string) ([]sdk.Definition, error) {
	switch {
	case language == "cuda":
		language = "cpp"
	case extension == ".tsx":
		language = "tsx"
	// Flow's types are near enough to TypeScript's, and JavaScript's grammar knows none.
	case language == "javascript" && strings.Contains(text[:min(len(text), 1<<10)], "@flow"):
		language = "tsx"
	}
	query := queries[language]
	if query == nil {
		return nil, nil
	}
	if len(text) > maxText {
		return nil, fmt.Errorf("a file of over %d MB is not parsed", maxText>>20)
	}

	parsed := text
	var macros []sdk.Definition
	switch language {
	case "c", "cpp":
		parsed, macros = cfamily.Simplify(text)
	case "go":
		parsed = withoutGoBodies(text)
	case "csharp":
		parsed = cfamily.WithoutDirectives(text)
	}
	matches, err := query.Run(parsed)
	if err != nil {
		return nil, err
	}
	found, leads := readMatches(parsed, matches)
	definitions := arrange(text, append(found, macros...), leads)
	if len(definitions) > maxDefinitions {
		return nil, fmt.Errorf("there are over %d of them", maxDefinitions)
	}
	return definitions, nil
}
