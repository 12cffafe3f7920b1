package index

import (
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/internal/corpus"
)

func TestKeywordsFindTheRightTextFirst(t *testing.T) {
	texts := []string{
		"DEC-0055 replaces 0054 in DEC",
		"max is the conn limit, and it is what it is",
		"version 3.2.1 in C, a b",
		"京都の東にある",
		"ADR-0078 replaces 0077 in ADR",
		"pool size, size pool",
		"b",
		"net gain",
		"max_conn_idle, max_conn_age",
	}
	cases := []struct{ text, queries string }{
		{"See DEC-0054 for the reasons behind this", "DEC-0054|dec-0054"},
		{"Raise max_conn under load", "max_conn"},
		{"The reasons are in decisions/ADR-0077-keys.md", "ADR-0077"},
		{"Then set server.pool_size again", "pool_size"},
		{"Restart both VMs", "VM|vms"},
		{"Copias de los certificados", "certificado|certificar"},
		{"Actualización del clúster", "actualizaciones|actualizar"},
		{"Shipped in v1.2.3.", "v1.2.3|1.2.3"},
		{"Run an a/b trial", "a/b"},
		{"Written in C++ long ago", "C++|c++?"},
		{"Ported to C#.", "C#"},
		{"It runs on .NET these days", ".NET"},
		{"Call parseHTTPHeader first", "parseHTTPHeader|parsehttpheader|http header|parse_header"},
		{"Ask the IT desk", "IT|who is IT"},
		{"Roles in IAM", "iam|IAM"},
		{"Rotating the keys", "how do I rotate a key?|(rotate AND -\"keys*"},
		{"Crème brûlée at the Straße", "CREME brulee|strasse"},
		{"東京タワーでKubernetesを使う猫", "東京|猫|kubernetes|ﾀﾜｰ"},
		{"데이터베이스를 백업합니다", "백업|데이터베이스"},
		{"To be or not to be", "to be or"},
		{"La ubicación de los servidores es para el equipo", "ubicaciones|ubicacion|servidor"},
		{"Резервные копии хранятся неделю", "копия"},
		{strings.Repeat("z", 300), strings.Repeat("z", 300)},
	}
	decoys := len(texts)
	for _, c := range cases {
		texts = append(texts, c.text)
	}
	s := searcherOf(t, documentsOf(texts...)...)
	for i, c := range cases {
		for query := range strings.SplitSeq(c.queries, "|") {
			if hits := search(t, s, corpus.Query{Text: query}); len(hits) == 0 || hits[0].Key != uint64(decoys+i+1) {
				t.Errorf("%q finds %v, want %d first: %q", query, keysOf(hits), decoys+i+1, c.text)
			}
		}
	}
	for _, query := range []string{"", " ", `"`, `""`, "*:*", "\x00\xff", "absent"} {
		wantKeys(t, s, corpus.Query{Text: query})
	}
}

func TestFieldsAreFoundAndBoosted(t *testing.T) {
	docs := documentsOf("backup notes", "some notes", "some notes", "some notes", "some notes")
	docs[1].Title = "Backup"
	docs[2].Chunks[0].Headings = []string{"Backup"}
	docs[3].Metadata = map[string]any{"tags": []any{"backup"}}
	docs[4].Source = "backup"
	described := document(6, "first", "second")
	described.Metadata = map[string]any{"description": "On zebras", "owner": map[string]any{"badge": 12345678.0}}
	s := searcherOf(t, append(docs, described)...)
	wantKeys(t, s, corpus.Query{Text: "backup"}, 2, 3, 4, 5, 1)
	wantKeys(t, s, corpus.Query{Text: "zebra"}, 6)
	wantKeys(t, s, corpus.Query{Text: "12345678"}, 6)
}

func TestSegmentsOfDifferentLanguagesAreSearchedTogether(t *testing.T) {
	s := NewSearcher([]*Segment{
		build(t, Options{Language: "none"}, document(3, "running")),
		build(t, Options{Language: "english"}, document(1, "running")),
		build(t, Options{Language: "spanish"}, document(2, "canciones")),
		build(t, Options{}),
	}, nil)
	wantKeys(t, s, corpus.Query{Text: "running"}, 1, 3)
	wantKeys(t, s, corpus.Query{Text: "runs"}, 1)
	wantKeys(t, s, corpus.Query{Text: "canción"}, 2)
}

func TestPhrases(t *testing.T) {
	docs := documentsOf(
		"the state of the art", "the art of the state", "state art", "ends with state", "東京都に住む", "京都と東京")
	docs[3].Title = "of the art"
	for _, doc := range docs {
		embed(&doc.Chunks[0], unit(1, float32(doc.Key)))
	}
	s := searcherOf(t, docs...)
	wantKeys(t, s, corpus.Query{Text: `"state of the art"`}, 1)
	wantKeys(t, s, corpus.Query{Text: `“art of” "the state"`}, 2)
	wantKeys(t, s, corpus.Query{Text: `"東京都"`}, 5)
	wantKeys(t, s, corpus.Query{Text: `"art state"`})
	wantKeys(t, s, corpus.Query{Text: `"state art"`, Vectors: inText(unit(1, 1))}, 3)
	wantKeys(t, s, corpus.Query{Text: `"art state"`, Vectors: inText(unit(1, 1)), Limit: 2}, 1, 2)
}

func TestTypos(t *testing.T) {
	docs := documentsOf("remote configuration", "form", "from fork fork", "port 5985", "пароль доступа")
	segment := build(t, Options{}, docs...)
	s := NewSearcher([]*Segment{segment}, nil)
	for query, want := range map[string][]uint64{
		"remtoe":       {1},
		"confguraton":  {1},
		"form":         {2},
		"forl":         {3},
		"парлоь":       {5},
		"5986":         nil,
		"rmtoe":        nil,
		`"remtoe"`:     nil,
		"form remotte": {2, 1},
	} {
		wantKeys(t, s, corpus.Query{Text: query, Fuzzy: true}, want...)
	}
	wantKeys(t, s, corpus.Query{Text: "remtoe"})
	wantKeys(t, NewSearcher([]*Segment{segment}, []uint64{3}), corpus.Query{Text: "fork", Fuzzy: true}, 2)

	scores := []float64{
		search(t, s, corpus.Query{Text: "confguraton", Fuzzy: true})[0].Score,
		search(t, s, corpus.Query{Text: "confguration", Fuzzy: true})[0].Score,
		search(t, s, corpus.Query{Text: "configuration", Fuzzy: true})[0].Score,
	}
	if !slices.IsSorted(scores) || scores[0] == scores[2] {
		t.Errorf("two, one and no typos score %v", scores)
	}
}
