// Package code is the stock loader for source code and configuration. It knows
// no grammar: in nearly every language, layout shows where declarations start.
package code

import (
	"path"
	"strings"

	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/sdk"
)

const (
	extensions = "go py pyi js mjs cjs jsx ts mts cts tsx vue svelte astro java kt kts scala groovy gradle c h cc cpp cxx hpp hh hxx cu m mm cs fs vb " +
		"rs swift dart zig nim rb php pl pm lua r jl ex exs erl hrl hs ml mli clj cljs lisp el scm elm sol f90 pas asm s v sv vhd " +
		"sh bash zsh fish ps1 psm1 psd1 bat cmd sql graphql gql proto thrift css scss sass less tf hcl nix cmake mk bzl dockerfile " +
		"tex bib ini cfg conf properties diff patch jsonc json5"
	names = "Makefile GNUmakefile Dockerfile Dockerfile.* Containerfile Jenkinsfile Rakefile Gemfile Vagrantfile Justfile go.mod"
	// The host skips these unless the user names them, and then they need a loader.
	onRequest = ".env .env.* *.env *.lock go.sum *.pem *.key id_rsa id_dsa id_ecdsa id_ed25519"

	// large is about the most that the structure chunker keeps whole by default.
	large     = 2000
	maxBlocks = 200_000
)

// Loader returns the "code" loader.
func Loader() sdk.Loader {
	match := strings.Fields(names + " " + onRequest)
	for extension := range strings.FieldsSeq(extensions) {
		match = append(match, "*."+extension)
	}
	return sdk.Loader{
		Info:  sdk.Info{Name: "code", Version: "1", Description: "Source code and configuration, cut between declarations."},
		Match: match,
		Load:  load,
	}
}

func load(_ sdk.Settings, file sdk.File) ([]sdk.Document, error) {
	doc, err := decode.Document(file.Data, "")
	if err != nil || strings.TrimSpace(doc.Text) == "" {
		return nil, err
	}
	doc.ContentType = "code"
	doc.Blocks = declarations(nil, scan(doc.Text, strings.ToLower(path.Ext(file.Name))), 0, 0)
	return []sdk.Document{doc}, nil
}

// declarations adds a record for each declaration that starts at an indent. One
// that is too large to stay whole is divided among its members instead.
func declarations(blocks []sdk.Block, lines []line, indent, depth int) []sdk.Block {
	for len(lines) > 0 && len(blocks) < maxBlocks {
		n := length(lines, indent)
		r := sdk.Range{Start: lines[0].Start, End: lines[n-1].End}
		if inner := memberIndent(lines[:n], indent); r.End-r.Start > large && inner > indent && depth < 3 {
			blocks = declarations(blocks, lines[:n], inner, depth+1)
		} else {
			blocks = append(blocks, sdk.Block{Kind: sdk.BlockRecord, Range: r})
		}
		lines = lines[n:]
	}
	return blocks
}

// length counts the lines of the first declaration, with the comments above it.
// The next starts after a blank line, or where a body has just ended.
func length(lines []line, indent int) int {
	for i := 1; i < len(lines); i++ {
		l, before := lines[i], lines[i-1]
		if l.indent <= indent && l.role != continues && (l.afterBlank || before.role != leads && (before.indent > indent || before.closes)) {
			return i
		}
	}
	return len(lines)
}

func memberIndent(lines []line, outer int) (inner int) {
	for _, l := range lines {
		if l.role != continues && l.indent > outer && (inner == 0 || l.indent < inner) {
			inner = l.indent
		}
	}
	return inner
}
