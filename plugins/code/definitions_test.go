package code

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

// outline lists a document's definitions, indented by depth, with their kinds and lines. A "~" marks a secondary one.
func outline(d sdk.Document) string {
	lineOf := func(at int) int { return 1 + strings.Count(d.Text[:at], "\n") }
	var out strings.Builder
	var open []sdk.Definition
	for _, definition := range d.Definitions {
		for len(open) > 0 && !open[len(open)-1].Encloses(&definition) {
			open = open[:len(open)-1]
		}
		kind := definition.Kind
		if definition.Secondary {
			kind = "~" + kind
		}
		path := strings.Join(append(definition.Scope, definition.Name), ".")
		indent := strings.Repeat("  ", len(open))
		fmt.Fprintf(&out, "%s%s %s %d-%d\n", indent, kind, path, lineOf(definition.Start), lineOf(definition.End-1))
		open = append(open, definition)
	}
	return out.String()
}

// A sample is a file of testdata, which has source code, a line of dashes and the outline that it should give.
type sample struct{ name, source, outline string }

func samples(t testing.TB) (all []sample) {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("there are no samples: %v", err)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		source, want, _ := strings.Cut(string(data), "----\n")
		all = append(all, sample{strings.TrimSuffix(filepath.Base(path), ".txt"), source, want})
	}
	return all
}

func TestDefinitionsOfEachLanguage(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			d, err := loadtest.Try(t, Loader(), s.name, strings.ReplaceAll(s.source, "\n", "\r\n"))
			if err != nil || d.Warnings != nil {
				t.Fatal(err, d.Warnings)
			}
			if got := outline(d); got != s.outline {
				t.Errorf("got:\n%swant:\n%s", got, s.outline)
			}
			for _, definition := range d.Definitions {
				if !strings.HasPrefix(d.Text[definition.NameAt:], definition.Name) {
					t.Errorf("%s is not at its offset", definition.Name)
				}
			}
		})
	}
}

func TestAFileThatIsCutShortKeepsTheContract(t *testing.T) {
	for _, s := range samples(t) {
		for at := 0; at < len(s.source); at += testenv.Size(67, 17) {
			// Try fails the test if the result breaks a rule.
			_, _ = loadtest.Try(t, Loader(), s.name, s.source[:at])
			_, _ = loadtest.Try(t, Loader(), s.name, s.source[at:])
		}
	}
}

func TestASyntaxErrorHidesNoOtherDefinition(t *testing.T) {
	for name, source := range map[string]string{
		"a.go": "package a\nfunc before() {}\nfunc broken() { x := := 1 }\nfunc after() {}\n",
		"a.py": "def before():\n    pass\ndef broken():\n    x = = 1\ndef after():\n    pass\n",
		"a.ts": "function before() {}\nfunction broken() { let = = 1 }\nfunction after() {}\n",
		"a.c":  "int before() {}\nint broken() { LOOP(x) if else ( }\nint after() {}\n",
	} {
		d, _ := loadtest.Try(t, Loader(), name, source)
		if got := outline(d); !strings.Contains(got, "function before") || !strings.Contains(got, "function after") {
			t.Errorf("%s has:\n%s", name, got)
		}
	}
}

func TestAFileThatCannotBeParsedIsStillLoaded(t *testing.T) {
	type file struct{ source, warning string }
	files := map[string]file{
		"huge.py":  {strings.Repeat("# "+strings.Repeat("x", 1000)+"\n", 13_000), "over 12 MB"},
		"slow.php": {"<?php " + strings.Repeat("/* ", testenv.Size(4000, 60_000)), "took too long"},
	}
	// Filling all of the parser's memory takes seconds. Package treesitter has a quick test with less memory.
	if testenv.InCI() {
		files["dense.go"] = file{"package a\nvar a = f(" + strings.Repeat("1,", 4<<20) + ")", "the parser"}
	}
	for name, c := range files {
		d, err := loadtest.Try(t, Loader(), name, c.source)
		if err != nil || d.Text != c.source || len(d.Blocks) == 0 || d.Definitions != nil {
			t.Errorf("%s: error %v, %d blocks, %d definitions", name, err, len(d.Blocks), len(d.Definitions))
		}
		if len(d.Warnings) != 1 || !strings.Contains(d.Warnings[0], c.warning) {
			t.Errorf("%s: the warnings are %q", name, d.Warnings)
		}
	}
	d, _ := loadtest.Try(t, Loader(), "next.php", "<?php function next() {}")
	if got := outline(d); got != "function next 1-1\n" {
		t.Errorf("the next file has %q", got)
	}
}

func TestDeepNestingStopsAtTheLongestPath(t *testing.T) {
	source := strings.Repeat("function f() {\n", 100) + strings.Repeat("}\n", 100)
	d, _ := loadtest.Try(t, Loader(), "a.js", source)
	if len(d.Definitions) != sdk.MaxPath {
		t.Errorf("got %d definitions", len(d.Definitions))
	}
}

func TestCallsAtOnceDoNotMix(t *testing.T) {
	var calls sync.WaitGroup
	for i := range 2 * Module().MaxCalls {
		calls.Go(func() {
			name := fmt.Sprintf("f%d", i)
			docs, err := load(nil, sdk.File{Name: "a.go", Data: []byte("package a\nfunc " + name + "() {}")})
			if err != nil || outline(docs[0]) != "function "+name+" 2-2\n" {
				t.Errorf("%s: %v, %v", name, docs, err)
			}
		})
	}
	calls.Wait()
}

func TestLanguage(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"a/Main.JAVA", "class A {}", "java"},
		{"a.h", "/* a class of its own */ struct a { int class; };", "c"},
		{"a.h", "class A;", "cpp"},
		{"a.h", "@interface A\n@end", "objective-c"},
		{"a.tsx", "let a", "typescript"},
		{"Dockerfile.dev", "FROM scratch", "dockerfile"},
		{"run.sh", "ls", "shell"},
		{"a.unknown", "x", "other"},
	} {
		d, err := loadtest.Try(t, Loader(), c.name, c.source)
		if err != nil || d.Metadata["language"] != c.want {
			t.Errorf("%s is %v, want %s (%v)", c.name, d.Metadata["language"], c.want, err)
		}
	}
}

func TestGeneratedFilesAreKnownByTheirNotice(t *testing.T) {
	for source, want := range map[string]bool{
		"// Copyright.\n\n// Code generated by stringer. DO NOT EDIT.\n\npackage a":       true,
		"# -*- coding: utf-8 -*-\n# Generated by the protocol buffer compiler.\nimport a": true,
		"/*\n  A licence.\n*/\n/* This file is automatically generated. */\nint a;":       true,
		"// <auto-generated>\nclass A {}":                                                 true,
		"<?php\n/**\n * @generated\n */":                                                  true,
		"/* A Bison parser, made by GNU Bison 3.8.  */":                                   true,
		"// Keys are generated by the server.\npackage a":                                 false,
		"// This reads the tables that are\n// generated by the compiler.\npackage a":     false,
		"package a\n\nconst header = `\n// Code generated by a. DO NOT EDIT.\n`":          false,
		"package a\n\n// Generated by the server, once.\nvar key string":                  false,
	} {
		if got := isGenerated(source); got != want {
			t.Errorf("%q: got %v", source, got)
		}
	}
}
