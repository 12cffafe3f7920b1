package text

import (
	"encoding/json"
	"strings"
	"testing"
)

var frontMatterCases = map[string]string{
	"---\na: 12345678901234567890\nb: no\nc: True\nd:\n---": `{"a":"12345678901234567890","b":"no","c":true,"d":null}`,

	"---\nday: 2025-03-01\nat: 2025-03-01 09:00:00\n---":      `{"at":"2025-03-01 09:00:00","day":"2025-03-01"}`,
	"---\na: 3\nb: 0.5\nc: 1.10\nd: 01234\ne: .inf\n...":      `{"a":3,"b":0.5,"c":"1.10","d":"01234","e":".inf"}`,
	"---\n1: [x, {y: z}]\n---":                                `{"1":["x",{"y":"z"}]}`,
	"---\na: &x {b: 1, c: 2}\nd: {<<: *x, c: 3}\n---":         `{"a":{"b":1,"c":2},"d":{"b":1,"c":3}}`,
	"---\ntags: [a, 2024, a, '#b', [c]]\n---":                 `{"tags":["a","2024","b","c"]}`,
	"---\ntags: on call, ops\n---":                            `{"tags":["on call","ops"]}`,
	"\n--- \nTags: a b\n--- ":                                 `{"tags":["a","b"]}`,
	"---\n# comment\ntags:\n---":                              `{"tags":[]}`,
	"+++\nday = 2025-03-01\ntags = ['a']\nx.y = {z = 1}\n+++": `{"day":"2025-03-01","tags":["a"],"x":{"y":{"z":1}}}`,
	"+++\n[a]\nb = true\n[[c]]\nd = 1\n[[c]]\nd = 2\n+++":     `{"a":{"b":true},"c":[{"d":1},{"d":2}]}`,

	"---\ntags: #a #b/c\nx: #d\n---":       `{"tags":["a","b/c"],"x":null}`,
	"---\ntags:\n- #a\n- b #c\n# d\n---":   `{"tags":["a","b"]}`,
	"---\ntags: [#a, #b]\n---":             `{"tags":["a","b"]}`,
	"---\ntags: #none as yet\n---":         `{"tags":[]}`,
	"---\ntags: [[On call]], [[Ops]]\n---": `{"tags":["On call","Ops"]}`,
	"---\ntag: '#a'\n---":                  `{"tag":"#a","tags":["a"]}`,

	"---\naliases: ['Doe, Jo', 1984, '', null]\n---": `{"aliases":["Doe, Jo","1984"]}`,
	"---\nAliases: Wild yeast, Levain\n---":          `{"aliases":["Wild yeast","Levain"]}`,
	"---\nalias: Wild yeast\n---":                    `{"alias":"Wild yeast","aliases":["Wild yeast"]}`,

	"---\nup: [[Jo's]] # why\n---":                           `{"up":"[[Jo's]]"}`,
	"---\na: [[1, 2]]\nb: [['x']]\nc: [[d], [e]]\n---":       `{"a":[[1,2]],"b":[["x"]],"c":[["d"],["e"]]}`,
	"---\na: |\n  - [[b]]\n\n  c: [[d]]\ne: f\n  [[g]]\n---": `{"a":"- [[b]]\n\nc: [[d]]\n","e":"f [[g]]"}`,
}

func TestFrontMatterBecomesMetadata(t *testing.T) {
	for header, want := range frontMatterCases {
		doc := loadOne(t, "a.md", header+"\n\nBody\n")
		got, err := json.Marshal(doc.Metadata)
		if string(got) != want || err != nil || doc.Warnings != nil {
			t.Errorf("%q: got %s, %v, %q; want %s", header, got, err, doc.Warnings, want)
		}
		if line := strings.Count(header, "\n") + 3; doc.Text != "Body\n" || doc.Marks[0].Line != line {
			t.Errorf("%q: text %q on line %d, want the body on line %d", header, doc.Text, doc.Marks[0].Line, line)
		}
	}
}

func TestFrontMatterHasLinks(t *testing.T) {
	for header, want := range map[string]string{
		"---\nup: \"[[a]]\"\n---":                                           "a",
		"---\nup: [[a|b]]\n---":                                             "a",
		"---\nup: [[a#b]]\n---":                                             "a#b",
		"---\nup: [[a: b, c?]]\n---":                                        "a: b, c?",
		"---\nup: [[2025-03-01]]\n---":                                      "2025-03-01",
		"---\nup: [[a]], [[b]] and [[a]]\n---":                              "a; b",
		"---\nup: see [[a]]\n---":                                           "a",
		"---\nup: [[[a]], '[[b]]', [[c]]]\n---":                             "a; b; c",
		"---\nup: [\n  [[a]],\n  [[b]]\n]\n---":                             "a; b",
		"---\nup:\n  - [[a]]\n  - '[[b]]'\n  - c: [[d]]\n    e: [[f]]\n---": "a; b; d; f",
		"---\nup: '[a](b)' # [[c]]\n---":                                    "",
		"+++\nup = ['[[a]]']\n[[table]]\n+++":                               "a",
	} {
		doc := loadOne(t, "a.md", header+"\nBody")
		var targets []string
		for _, link := range doc.Links {
			targets = append(targets, link.Target)
		}
		if got := strings.Join(targets, "; "); got != want || doc.Warnings != nil {
			t.Errorf("%q: got %q with warnings %q, want %q", header, got, doc.Warnings, want)
		}
	}
}

func TestMalformedFrontMatterStaysInTheText(t *testing.T) {
	laughs := "a: &a [x,x,x,x,x,x,x,x]\nb: &b [*a,*a,*a,*a,*a,*a,*a,*a]\n" +
		"c: &c [*b,*b,*b,*b,*b,*b,*b,*b]\nd: [*c,*c,*c,*c,*c,*c,*c,*c]"
	for header, cause := range map[string]string{
		"---\na: 1\ntitle: Keys: a guide\n---":              "line 3",
		"---\na: 1\na: 2\n---":                              `line 3: "a" is set twice`,
		"---\ndate: {{date}}\n---":                          "quotes",
		"---\na: 1\n--- more words\n---":                    "key: value",
		"---\na:b\n---":                                     "key: value",
		"---\n" + laughs + "\n---":                          "aliases",
		"---\na: &a [*a]\n---":                              "nested",
		"---\na: " + strings.Repeat("x", 70_000) + "\n---":  "64 KB",
		"+++\na = 1\n[a]\n+++":                              `"a" is set twice`,
		"+++\na = 'open\n+++":                               "string",
		"+++\n" + strings.Repeat("a.", 100) + "a = 1\n+++":  "nested",
		"+++\na = " + strings.Repeat("[", 60_000) + "\n+++": "",
	} {
		source := header + "\n# Title\n"
		doc := loadOne(t, "a.md", source)
		if doc.Text != source || doc.Metadata != nil || doc.Title != "Title" || len(doc.Blocks) != 2 {
			t.Errorf("%.40q: got title %q, metadata %v, blocks %v", header, doc.Title, doc.Metadata, doc.Blocks)
		}
		if len(doc.Warnings) != 1 || !strings.Contains(doc.Warnings[0], cause) {
			t.Errorf("%.40q: warnings %q, want one with %q", header, doc.Warnings, cause)
		}
	}
}

func TestRulesAreNotFrontMatter(t *testing.T) {
	for _, source := range []string{
		"---\nSome prose.\n\n---\nMore.",
		"---\n# Slide\n---\nMore.",
		"---\ntitle: never closed\n",
		"---\nSee https://example.com\n---\nMore.",
	} {
		if doc := loadOne(t, "a.md", source); doc.Text != source || doc.Metadata != nil || doc.Warnings != nil {
			t.Errorf("%q: got %+v", source, doc)
		}
	}
}

func TestFrontMatterAloneIsStillText(t *testing.T) {
	const source = "---\ntitle: Stub\n---\n"
	if doc := loadOne(t, "a.md", source); doc.Text != source || doc.Title != "Stub" || doc.Metadata["title"] != "Stub" {
		t.Errorf("got %+v", doc)
	}
}
