package code

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/code/internal/cfamily"
)

// languages has the names and extensions of each language's files. Its keys are the values of the metadata "language".
var languages = map[string]string{
	"assembly": ".asm .s", "astro": ".astro", "batch": ".bat .cmd", "bibtex": ".bib", "c": ".c .h",
	"clojure": ".clj .cljs", "cmake": ".cmake", "cpp": ".cc .cpp .cxx .c++ .hpp .hh .hxx .h++ .ipp .tpp .inl",
	"csharp": ".cs", "css": ".css", "cuda": ".cu .cuh", "dart": ".dart", "diff": ".diff .patch",
	"dockerfile": ".dockerfile Dockerfile Dockerfile.* Containerfile", "elixir": ".ex .exs", "elm": ".elm",
	"erlang": ".erl .hrl", "fish": ".fish", "fortran": ".f90", "fsharp": ".fs", "go": ".go", "gomod": "go.mod",
	"graphql": ".graphql .gql", "groovy": ".groovy .gradle Jenkinsfile", "haskell": ".hs", "hcl": ".tf .hcl",
	"ini": ".ini .cfg .conf", "java": ".java", "javascript": ".js .mjs .cjs .jsx", "json": ".jsonc .json5",
	"julia": ".jl", "just": "Justfile", "kotlin": ".kt .kts", "less": ".less", "lisp": ".lisp .el", "lua": ".lua",
	"make": ".mk Makefile GNUmakefile", "nim": ".nim", "nix": ".nix", "objective-c": ".m .mm", "ocaml": ".ml .mli",
	"pascal": ".pas", "perl": ".pl .pm", "php": ".php", "powershell": ".ps1 .psm1 .psd1", "properties": ".properties",
	"protobuf": ".proto", "python": ".py .pyi .pyw", "r": ".r",
	"ruby": ".rb .rake .gemspec Rakefile Gemfile Vagrantfile",
	"rust": ".rs", "sass": ".scss .sass", "scala": ".scala", "scheme": ".scm", "shell": ".sh .bash .zsh",
	"solidity": ".sol", "sql": ".sql", "starlark": ".bzl", "svelte": ".svelte", "swift": ".swift", "tex": ".tex",
	"thrift": ".thrift", "typescript": ".ts .mts .cts .tsx", "verilog": ".v .sv", "vhdl": ".vhd",
	"visual-basic": ".vb", "vue": ".vue", "zig": ".zig",
}

// onRequest lists files that the host skips unless the user names them. They then need a loader.
const onRequest = ".env .env.* *.env *.lock go.sum *.pem *.key id_rsa id_dsa id_ecdsa id_ed25519"

// byName has the language of each name and extension, in lower case.
var byName = func() map[string]string {
	all := map[string]string{}
	for language, names := range languages {
		for name := range strings.FieldsSeq(strings.ToLower(names)) {
			all[name] = language
		}
	}
	return all
}()

func globs() []string {
	all := strings.Fields(onRequest)
	for _, language := range slices.Sorted(maps.Keys(languages)) {
		for name := range strings.FieldsSeq(languages[language]) {
			if strings.HasPrefix(name, ".") {
				name = "*" + name
			}
			all = append(all, name)
		}
	}
	return all
}

// languageOf goes by a file's name, and by its text where an extension is ambiguous. It returns "other" for an unknown
// name, which a user's rule may send to this loader.
func languageOf(file, text string) string {
	name := strings.ToLower(path.Base(file))
	stem, _, _ := strings.Cut(name, ".")
	switch path.Ext(name) {
	case ".h":
		return cfamily.HeaderLanguage(text)
	case ".m":
		// MATLAB has the same extension, and none of these.
		has := func(word string) bool { return strings.Contains(text, word) }
		if !has("#import") && !has("#include") && !has("@end") {
			return "matlab"
		}
	case ".ts":
		// Qt keeps translations under this extension.
		if strings.HasPrefix(text, "<?xml") {
			return "xml"
		}
	}
	for _, key := range []string{name, path.Ext(name), stem + ".*"} {
		language := byName[key]
		if language != "" {
			return language
		}
	}
	return "other"
}
