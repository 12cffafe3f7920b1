package symbol

import "testing"

func TestNamesAreReadInEveryNotation(t *testing.T) {
	for text, want := range map[string]string{
		"Tx.Commit":               "Tx.Commit",
		"(*Tx).Commit":            "Tx.Commit",
		"(tx *Tx) Commit() error": "",
		"(tx *Tx) Commit()":       "Tx.Commit",
		"db::Tx::commit":          "db.Tx.commit",
		"Vec<T>::new()":           "Vec.new",
		"Foo#empty?":              "Foo.empty?",
		`App\Http\Client`:         "App.Http.Client",
		"$this->send($request)":   "$this.send",
		"`größe`":                 "größe",
		"Slice::operator ==":      "Slice.operator ==",
		"two words":               "",
		"docs/notes":              "",
		"1.2.3":                   "",
		"...":                     "",
	} {
		got := ""
		if name, ok := Parse(text); ok {
			got = name.String()
		}
		if got != want {
			t.Errorf("%q is read as %q, want %q", text, got, want)
		}
	}
}

func TestOnlyWhatProseWouldWriteIsAWord(t *testing.T) {
	for text, want := range map[string]bool{
		"budget": true, "Install": true, "NASA": true, "well-known": true, "ready?": true,
		"budget()": false, "`budget`": false, "_budget": false, "maxConn": false, "max_conn": false, "a.b": false,
	} {
		if name, _ := Parse(text); name.IsWord() != want {
			t.Errorf("is %q a word? got %v", text, !want)
		}
	}
}

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		typed, defined string
		want           Spelling
	}{
		{"operator==", "operator ==", Exact},
		{"parse_http_header", "parseHTTPHeader", Restyled},
		{"createstore", "CREATE_STORE", Restyled},
		{"init", "__init__", Restyled},
		{"FromSecondMeta", "getPageSizeFromSecondMeta", Partial},
		{"page_size", "getPageSizeFromSecondMeta", Partial},
		{"PageMeta", "getPageSizeFromSecondMeta", Different},
		{"Page", "getPageSize", Different},
		{"<<", "==", Different},
	} {
		if got := (Name{Text: c.typed}).SpellingOf(c.defined); got != c.want {
			t.Errorf("%s against %s is %v, want %v", c.typed, c.defined, got, c.want)
		}
	}
}
