package text

import (
	"fmt"
	"strings"
	"testing"
)

// tagCases maps Markdown to its tags, joined by spaces.
var tagCases = map[string]string{
	"#baking and #project/active, then #to-do_2.":         "baking project/active to-do_2",
	"#Bread #bread #BREAD #rye/":                          "Bread rye",
	"#y1984 #3d #2024-01 #café #日本語。 #हिन्दी #🍞":          "y1984 3d 2024-01 café 日本語 हिन्दी 🍞",
	"- [ ] mix #a\n\t- rest #b\n\n>#c\n\n**#d** \u00A0#e": "a b c d e",
	"| #a | b |\n|---|---|\n|#c| ´#no´ |":                 "a c",
	"# Heading\n## Monday #daily ##":                      "daily",
	"#cafe #b2b #decade #bad":                             "cafe b2b decade bad",
	"It was $5 #food and $6 #drink":                       "food drink",
	"A 100%% rise #a\n\nx <!-- #b ´ #c":                   "a b c",
	"[not a link #a] 1 < 2 #b > 0":                        "a b",
	"text\n    #continued":                                "continued",
	"    #code\n#prose":                                   "prose",
	"%% #no\n\n#no\n\n#no %% #a":                          "a",
	"x <!-- y\n\n#no\n\n--> #a":                           "a",
	"---\ntags: [b, A]\ntag: '#c'\n---\n#a #d":            "b A c d",

	"#123 #1984. # ## #- #--- ##two #!/bin/sh \\#escaped":                              "",
	"C# a#b https://example.com/#top https://example.com/?a=#b &#x41;":                 "",
	"[a](#top) [b]( #top) [see #top](x) [[#Top]] [[Page #top]] [c #d][e]\n\n[e]: #top": "",
	"## Keys {#rotate}\n## Locks { #locks }":                                           "",
	"#fff #F00 #1e90ff #ffeedd #00000080 a { color: #abc; top: #bad }":                 "",
	"<p style=\"color: #abc\"\n title=' #no'>x</p> <a href=\"#top\">#top</a>":          "",
	"´a #no´ ´´ ´ #no ´´ <code>a #no</code> <kbd> #no</kbd>":                           "",
	"´´´c\n#include\n´´´\n\n    #define\n    #endif\n\n- a\n\n      #pragma":           "",
	"<style>\n #main {}\n</style>\n\n<!-- #no -->\n\na <!-- #no --> %% #no %%":         "",
	"$a #no$ and $$ b #no $$\n\n$$\n#no\n$$":                                           "",
	"#" + strings.Repeat("x", maxTagBytes+1):                                           "",
}

func TestTagsInTheText(t *testing.T) {
	for source, want := range tagCases {
		doc := loadOne(t, "a.md", backticks(source))
		tags, _ := doc.Metadata["tags"].([]string)
		if got := strings.Join(tags, " "); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
		if want == "" && doc.Metadata != nil {
			t.Errorf("%q: got the metadata %v, want none", source, doc.Metadata)
		}
	}
}

func TestOnlyMarkdownHasTags(t *testing.T) {
	if doc := loadOne(t, "a.txt", "#baking"); doc.Metadata != nil {
		t.Errorf("got %v", doc.Metadata)
	}
}

func TestTagsAreBounded(t *testing.T) {
	var source strings.Builder
	for i := range maxTags + 1 {
		fmt.Fprintf(&source, "#t%d ", i)
	}
	doc := loadOne(t, "a.md", source.String())
	tags, _ := doc.Metadata["tags"].([]string)
	if len(tags) != maxTags || len(doc.Warnings) != 1 {
		t.Errorf("%d tags, warnings %q", len(tags), doc.Warnings)
	}
}
