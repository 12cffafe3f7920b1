package snippet

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/anole/anole/internal/corpus"
)

var reading = corpus.Reading{
	Languages: []string{"english", "spanish", "arabic"},
	Words: map[string]corpus.Word{
		"remtoe":       {Text: "remote", Weight: 0.3},
		"zebra":        {Text: "zebra", Weight: 0.9},
		"versicherung": {Text: "versicherung", Weight: 0.9, Compounds: []string{"hausratversicherung"}},
	},
}

func TestMarks(t *testing.T) {
	for _, c := range []struct{ query, want string }{
		{"how do I rotate the key?", "How the **keys** are **Rotated**, not the keyboard"},
		{"creme brulee", "**Crème** **BRÛLÉE**"},
		{"ubicaciones", "La **ubicación** del equipo"},
		{"كتاب", "هذا **الكتاب** جديد"},
		{"DEC-0054", "See adr/**DEC-0054**-keys.md"},
		{"http", "Call parse**HTTP**Header"},
		{"1.2.3 C++", "**v1.2.3** in **C++**"},
		{"the IT desk", "it is at **IT**"},
		{"東京 kubernetes", "京都と**東京**で**Kubernetes**を"},
		{"猫", "黒**猫**です"},
		{`"state of the art" today`, "The art of the **States of the art**, **today**"},
		{`"state of the art"`, "The **art** of the **state**"},
		{`"go go"`, "go, stop, **go go go**"},
		{`"func Open"`, "func TestOpen, **func Open**"},
		{"12500", "It costs **12,500.00** now"},
		{"versicherung", "Die **Hausratversicherung** steigt"},
		{"remtoe", "A **remote** host, **remotely**"},
		{"absent", "Nothing here"},
	} {
		text := strings.ReplaceAll(c.want, "**", "")
		if got := New(c.query, reading).Find(text, 100).Marked(text); got != c.want {
			t.Errorf("%q marks %q, want %q", c.query, got, c.want)
		}
	}
}

func TestExcerpts(t *testing.T) {
	filler := strings.Repeat("and so on ", 10)
	for _, c := range []struct{ query, text, want string }{
		{
			"red fox", "red red red " + filler + "ends. A red\n\tfox ran " + filler,
			"…A **red** **fox** ran and so on and so on and…",
		},
		{"red fox zebra", "red fox " + filler + "zebra", "…on and so on and so on and so on **zebra**"},
		{"fox", filler + "fox " + filler, "…and so on **fox** and so on and so on and…"},
		{strings.Repeat("é", 99), strings.Repeat("é", 99), "**" + strings.Repeat("é", 20) + "**…"},
		{"absent", filler, "and so on and so on and so on and so on…"},
		{"猫", strings.Repeat("犬", 30) + "猫" + strings.Repeat("犬", 30), "…犬犬犬犬**猫**犬犬犬犬犬犬犬犬…"},
		{"fox", "**Note** a **fox** in src/**/x", `Note a **fox** in src/\*\*/x`},
	} {
		if got := New(c.query, reading).Find(c.text, 40).Marked(c.text); got != c.want {
			t.Errorf("%q gives %q, want %q", c.query, got, c.want)
		}
	}
}

func FuzzRanges(f *testing.F) {
	f.Add(`"a-b" 東京 remtoe`, "a-b-c 東京都。 remote\xff a b", uint8(9))
	f.Add("", "", uint8(0))
	f.Fuzz(func(t *testing.T, query, text string, width uint8) {
		s := New(query, reading).Find(text, int(width))
		end := -1
		for _, m := range s.Matches {
			if m.Start <= end || m.Start >= m.End || m.End > len(text) {
				t.Fatalf("bad matches %v", s.Matches)
			}
			end = m.End
		}
		var whole strings.Builder
		for piece := range Pieces(text, s.Excerpt, s.Matches) {
			whole.WriteString(piece)
		}
		breaksCharacter := utf8.ValidString(text) && !utf8.ValidString(s.Marked(text))
		if whole.String() != text[s.Excerpt.Start:s.Excerpt.End] || breaksCharacter {
			t.Fatalf("the excerpt %v gives %q", s.Excerpt, whole.String())
		}
	})
}

func BenchmarkTenHits(b *testing.B) {
	text := strings.Repeat("Use `Enter-PSSession` to start an interactive session with a single remote computer. "+
		"During the session, the commands that you type run on the remote computer, as if you were typing there. ", 5)
	for b.Loop() {
		f := New("how do I run a command on remote computers?", corpus.Reading{Languages: []string{"english"}})
		for range 10 {
			f.Find(text, 160).Marked(text)
		}
	}
}
