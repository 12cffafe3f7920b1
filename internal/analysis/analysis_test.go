package analysis

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// tokens writes a secondary token with a + in front.
func tokens(text string) string {
	var out []string
	new(Tokenizer).Scan(text, func(t Token) {
		if t.Kind.Primary() {
			out = append(out, string(t.Text))
		} else {
			out = append(out, "+"+string(t.Text))
		}
	})
	return strings.Join(out, " ")
}

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		"Hello, world. Bye...now":  "hello world bye now",
		"DEC-0054":                 "dec 0054 +dec-0054",
		"__max_conn__":             "max conn +max_conn",
		"v1.2.3.":                  "v1 2 +1.2 3 +2.3 +1.2.3",
		"adr/DEC-54.md":            "adr dec 54 +dec-54 md +54.md +adr/dec-54.md",
		"a-b-c.d":                  "a b +a-b c +a-b-c +b-c d +c.d +a-b-c.d",
		"$12,500.00 0,500":         "+12500 12 500 00 +500.00 0 500",
		"1 200 3000 1,25,000 1,25": "+1200 1 200 3000 +125000 1 25 000 1 25",
		"کتـاب یک ۱۲":              "كتاب يك 12",
		"£45² 10¹² rent³ ⁴The":     "45 2 10 12 rent 3 4 the",
		"9 km² H₂O":                "9 km 2 +km2 h2o",
		"VMs As":                   "vms +vm as",
		"On .NET (.env). So...no":  "on net +.net env +.env so no",
		"std::vector":              "std vector +std::vector",
		"C/C++ C# page#top":        "c c +c++ +c/c++ c +c# page top",
		"parseHTTPHeader APIs":     "parsehttpheader +parse +http +header apis",
		"sha256 a1b2c3d4":          "sha256 +sha +256 a1b2c3d4",
		"IT it It IAM":             "it +IT it it iam",
		"Cafe\u0301 ÉTÉ Straße":    "cafe ete strasse",
		"ﬁle ＡＢＣ co\u00adop İz":    "file abc coop iz",
		"Ёлка йод ΟΔΌΣ":            "елка йод οδοσ",
		"किताब":                    "किताब",
		"用Go写代码":                   "用 go 写 代 +写代 码 +代码",
		"ｶﾞｽ":                      "ガ ス +ガス",
		"\u1112\u1161\u11ab글":      "한 글 +한글",
		"ship🚀it ❤\ufe0f │ \xff":   "ship 🚀 it ❤",
	} {
		if got := tokens(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

// An accent is folded away, but takes a word off the fast path.
func TestFastPathAgreesWithSlowPath(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pieces := append(strings.Split(" .,:-_/+#\n'`(*?1B猫", ""), "be", "be", "be", "Be", "be ")
	for range 5000 {
		var text string
		for range 8 {
			text += pieces[r.IntN(len(pieces))]
		}
		fast := tokens(text)
		slow := tokens(strings.ReplaceAll(text, "e", "é"))
		if fast != slow {
			t.Fatalf("%q gives %q, and with accents %q", text, fast, slow)
		}
	}
}

func TestStemsMeet(t *testing.T) {
	for name, groups := range map[string][]string{
		"english": {
			"rotate rotating rotation", "key keys", "add adds added adding", "try tries trying", "ability abilities",
		},
		"spanish":    {"ubicación ubicacion ubicaciones", "categoría categorías"},
		"french":     {"sécurité sécurités", "installé installées installer"},
		"portuguese": {"informação informações"},
		"german":     {"Haus Häuser"},
		"russian":    {"книга книгами"},
	} {
		for _, group := range groups {
			var stems []string
			for word := range strings.FieldsSeq(tokens(group)) {
				stem := Lookup(name).Stem(word)
				stems = append(stems, stem)
				if !strings.HasPrefix(word, Lookup(name).Root(stem)) {
					t.Errorf("%s: %q does not begin with the root of %q", name, word, stem)
				}
			}
			if len(slices.Compact(slices.Clone(stems))) != 1 {
				t.Errorf("%s: %q gives %q", name, group, stems)
			}
		}
	}
	for _, word := range []string{"aws", "max_conns", "k8s", "IT"} {
		if got := Lookup("english").Stem(word); got != word {
			t.Errorf("%q is stemmed to %q", word, got)
		}
	}
}

func TestStopWordsAreWrittenFolded(t *testing.T) {
	for word := range stopWords() {
		if got := tokens(word); got != word {
			t.Errorf("%q can never match, as text gives %q", word, got)
		}
	}
}

func TestDetect(t *testing.T) {
	for text, want := range map[string]string{
		"":                                                      "english",
		"Rotación de la clave":                                  "spanish",
		"Configuración del servidor":                            "spanish",
		"Plan de la semana":                                     "spanish",
		"Instalaciones y servidores":                            "spanish",
		"Configuração do servidor":                              "portuguese",
		"Sécurité des serveurs":                                 "french",
		"Sicherung der Datenbanken":                             "german",
		"Configurazione della rete":                             "italian",
		"Die Häuser wurden verkauft":                            "german",
		"İstanbul şubesindeki kitaplar":                         "turkish",
		"Café opening hours":                                    "english",
		"The café and the résumé":                               "english",
		"import os.path from example.com":                       "english",
		"Supported OS builds: DE, LA, NO":                       "english",
		"die die die cast":                                      "english",
		"The keys are in the vault.":                            "english",
		"Die Schlüssel sind im Safe.":                           "german",
		"Las claves se guardan en el servidor por un año.":      "spanish",
		"Les clés sont dans le coffre.":                         "french",
		"As chaves não estão no cofre, mas em uma gaveta.":      "portuguese",
		"De sleutels zijn niet in het kantoor.":                 "dutch",
		"Ключи хранятся в Vault.":                               "russian",
		"The word for key is ключ, and it is in all the books.": "english",
	} {
		if got := Detect(text).Name(); got != want {
			t.Errorf("%q is taken for %s, want %s", text, got, want)
		}
	}
}

func TestParseQuery(t *testing.T) {
	indexed := []*Language{Lookup("english"), Lookup("spanish")}
	for text, want := range map[string]string{
		"how do I rotate the keys keys?": "[rotate keys] []",
		"dónde están las claves":         "[estan claves] []",
		"solar son":                      "[solar son] []",
		"to be":                          "[to be] []",
		"the IT desk":                    "[IT desk] []",
		"who is IT":                      "[it IT] []",
		"HOW DO I ROTATE":                "[rotate] []",
		`a "state of art" "open end`:     "[state of art open end] [[state of art]]",
	} {
		q := ParseQuery(text, indexed)
		var terms []string
		for _, term := range q.Terms {
			terms = append(terms, term.Text)
		}
		if got := fmt.Sprint(terms, q.Phrases); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func FuzzAnalysis(f *testing.F) {
	for _, seed := range []string{`"a-b" C++ getX9`, "東京\u0301ｶﾞ\xff\xe6", "ﷺﷺﷺ ½ kitapları", strings.Repeat("é", 99)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		position := 0
		new(Tokenizer).Scan(text, func(token Token) {
			if len(token.Text) == 0 || len(token.Text) > maxToken || !utf8.Valid(token.Text) ||
				token.Position < position || token.Start < 0 || token.Start >= token.End || token.End > len(text) {
				t.Fatalf("bad token %+v", token)
			}
			position = token.Position
			for i := range languages {
				languages[i].Stem(string(token.Text))
			}
		})
		if q := ParseQuery(text, []*Language{Detect(text)}); len(q.Terms) == 0 && tokens(text) != "" {
			t.Fatal("the query loses all its words")
		}
	})
}
