// Package role tells from a path what a file of source code is for, by the conventions of its language.
package role

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// The values of the metadata "role".
const (
	Source  = "source"
	Test    = "test"
	Example = "example"
	// Generated is for all that was not written in the project: the output of a program, and vendored code.
	Generated = "generated"
)

var (
	// folders match a folder's whole name in lower case.
	folders = map[string]*regexp.Regexp{
		Generated: anyOf(
			`_?vendor(ed|s)?`, `(third|3rd)[_-]?party`, `node_modules`, `bower_components`, `site-packages`,
			`_*generated_*`, `generated-sources`,
		),
		Test: anyOf(
			`_*tests?_*`, `__(mocks|fixtures|snapshots)__`, `test[_-]?(data|suite|cases?|fixtures|utils?)`,
			`(unit|integration|android|common|jvm)tests?`, `.+[._-]tests`,
			`.+\.(unit|integration|performance)?(tests?|specs)`, `e2e`, `cypress`, `benches`, `benchmarks`,
		),
		Example: anyOf(`_?examples?`, `samples`, `demos?`, `docs_src`, `tutorials?`, `.+[._-](examples|samples)`),
	}
	// names match a file's whole name in lower case.
	names = map[string]*regexp.Regexp{
		Generated: anyOf(
			`.+\.pb(\.gw)?\.(go|cc|h|c)`, `.+_pb2(_grpc)?\.pyi?`, `.+_pb\.(js|rb|d\.ts)`, `zz_generated.+`,
			`.+[._]generated\.\w+`, `.+\.gen\.(go|tsx?|js)`, `.+\.(g|g\.i|designer)\.(cs|vb)`,
			`.+\.(g|freezed)\.dart`, `.+[.-]min\.(js|css)`, `.+\.tab\.[ch]`, `lex\.yy\.c`, `.+\.lock`, `go\.sum`,
		),
		Example: anyOf(`examples?(_.+)?_test\.go`, `(.+[._])?example\.\w+`, `.+\.stories\.[cm]?[jt]sx?`),
		Test: anyOf(
			`.+[._-](unit)?tests?\.\w+`, `tests?\.(py|rs|c|cc|cpp|[cm]?[jt]s)`, `conftest\.py`,
			`test[_-].+\.(py|rb|c|cc|cpp|lua|sh|r|php|[cm]?js)`, `.+_spec\.(rb|lua|[jt]s)`,
			`.+\.(spec|cy|test-d|e2e-spec)\.[cm]?[jt]sx?`,
		),
	}
	// testClass matches, in its own case, the name of a file that has one class of tests.
	testClass = anyOf(
		`.*\wTests?\.(java|kt|scala|groovy|cs|fs|vb|php|swift|m|mm|cc|cpp)`,
		`.*[a-z0-9](IT\.(java|kt)|Spec\.(scala|groovy))`,
	)
)

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile("^(" + strings.Join(patterns, "|") + ")$")
}

// Of returns the role of a file, given its path with forward slashes from the folder that was indexed.
// The folders above that one say nothing about the file.
func Of(file string) string {
	name := path.Base(file)
	lowerName := strings.ToLower(name)
	above := foldersOf(strings.ToLower(file))
	isIn := func(role string) bool { return slices.ContainsFunc(above, folders[role].MatchString) }
	// "spec" holds tests in these languages, and specifications in others.
	isSpec := slices.Contains(above, "spec") && slices.Contains([]string{".rb", ".js", ".lua"}, path.Ext(lowerName))
	switch {
	case isIn(Generated) || names[Generated].MatchString(lowerName):
		return Generated
	case isIn(Test) || isSpec:
		return Test
	case names[Example].MatchString(lowerName):
		return Example
	case names[Test].MatchString(lowerName) && !isGoSource(lowerName) || testClass.MatchString(name):
		return Test
	case isIn(Example):
		return Example
	}
	return Source
}

// isGoSource reports whether the go command would build a file into its package.
func isGoSource(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
}

// foldersOf returns the folders of a path, up to those that spell the name of a Java package:
// "src/main/java/com/example" holds no examples.
func foldersOf(file string) []string {
	all := strings.Split(path.Dir(file), "/")
	for i, folder := range all {
		isSourceSet := folder == "main" && i > 0 && all[i-1] == "src"
		if isSourceSet || folder == "com" || folder == "org" {
			return all[:i]
		}
	}
	return all
}
