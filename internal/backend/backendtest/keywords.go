package backendtest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

// putTexts stores a document for each text, and returns the texts by their keys.
func (f *fixture) putTexts(texts ...string) map[uint64]string {
	var puts []backend.Put
	for i, text := range texts {
		puts = append(puts, File(string(rune('α'+i)), text))
	}
	f.put(puts...)
	byKey := map[uint64]string{}
	for i, put := range puts {
		byKey[put.Documents[0].Key] = texts[i]
	}
	return byKey
}

func (f *fixture) hits(q corpus.Query) []corpus.Hit {
	q.Fuzzy = true
	q.Limit = 10
	return read(f.T, f.reader, func(r backend.Reader) ([]corpus.Hit, error) { return r.Search(f.Context(), q) })
}

func wordsAreFoundInEverySpelling(f *fixture) {
	f.begin()
	cases := []struct{ text, queries string }{
		{"Die Rechnung ist über 12,500.00 und wird bezahlt", "12500|12.500|12 500|12'500|12,500.00"},
		{"Die Miete ist 48000 im Jahr", "48,000|48,000.00|48.000,00|48\u202f000"},
		{"Der Preis ist 1,25,000 Rupien", "125000|125,000"},
		{"Die Fehler 404 und 503 sind bekannt", "404 503"},
		{"وضعت المعلمة الكتاب على الرف في غرفة القراءة", "کتاب|الکتـــاب"},
		{"قطار ساعت ۸۴۱ از ایستگاه حرکت می\u200cکند", "ايستگاه|841"},
		{"Der Beitrag für die Hausratversicherung steigt", "Versicherung|Versicherungen|Hausrat"},
		{"Die Impfung gegen Tetanus ist fällig", "Tetanusimpfung"},
		{"Der Ratgeber zum Self-Publishing ist neu", "selfpublishing|self publishing"},
		{"Das Copyediting ist teuer", "copy-editing"},
		{"Die Sicherung im Keller ist durchgebrannt", "Sicherung"},
	}
	all := []string{"Der Zug 12 fährt um 500 vom Gleis 48 ab"}
	for _, c := range cases {
		all = append(all, c.text)
	}
	texts := f.putTexts(all...)
	for _, c := range cases {
		for query := range strings.SplitSeq(c.queries, "|") {
			hits := f.hits(corpus.Query{Text: query})
			if len(hits) == 0 || texts[hits[0].Key] != c.text || hits[0].Score < 0.3 {
				f.Errorf("%q finds %v, want %q first and relevant", query, hits, c.text)
			}
		}
	}

	aliased := File("aliased", "flour and water", "and salt")
	aliased.Documents[0].Metadata = map[string]any{"aliases": []any{"levain"}}
	f.put(File("mention", "levain and water", "and salt"), aliased)
	hits := f.hits(corpus.Query{Text: "levain"})
	f.expect("the chunks that an alias finds", len(hits), 3)
	f.expect("the first of them", hits[0].Key, aliased.Documents[0].Key)
}

func phrasesAreDemandedOrPreferred(f *fixture) {
	f.begin()
	const (
		exact     = "func Open reads the file"
		test      = "func TestOpen_Size checks it"
		answer    = "rotate the key for signing tokens every quarter in the vault"
		unrelated = "lunch is near the blue door"
		reversed  = "dinner is near the door, blue"
	)
	texts := f.putTexts(exact, test, answer, reversed, unrelated)
	const question = "how often do we rotate tokens in the vault every quarter for signing "
	prose := strings.Repeat("and so it is ", 5) + `near the "blue door"`
	for _, c := range []struct {
		query            string
		first            string
		count            int
		relaxed, missing bool
	}{
		{query: `"func Open"`, first: exact, count: 1},
		{query: `"size"`, first: test, count: 1},
		{query: `"open"`, first: exact, count: 1},
		{query: `near "blue door"`, first: unrelated, count: 1},
		{query: question + `"signing key"`, first: answer, count: 1, relaxed: true, missing: true},
		{query: question + `"blue door"`, first: answer, count: 3, relaxed: true},
		{query: prose, first: unrelated, count: 2, relaxed: true},
	} {
		hits := f.hits(corpus.Query{Text: c.query})
		if len(hits) != c.count || texts[hits[0].Key] != c.first {
			f.Errorf("%q finds %v, want %d hits with %q first", c.query, hits, c.count, c.first)
			continue
		}
		f.expect(c.query+" is relaxed", hits[0].Reading.PhraseRelaxed, c.relaxed)
		f.expect(c.query+" is missing", hits[0].Reading.PhraseMissing, c.missing)
	}

	missing := corpus.Query{Text: `"signing key"`}
	f.expect("the hits for nothing but a missing phrase", len(f.hits(missing)), 0)
	missing.Vectors = map[string][]float32{corpus.TextSpace: vectorsOf(answer)[0]}
	hits := f.hits(missing)
	f.expect("its first hit in a hybrid search", texts[hits[0].Key], answer)
	f.expect("whether it is relaxed there", hits[0].Reading.PhraseRelaxed, true)
}

func scoresShowHowAQueryWasRead(f *fixture) {
	f.begin()
	const (
		pressure = "hypotension is low blood pressure, and makes the patient dizzy on standing"
		clock    = "the time of the backup is the time at which the night ends"
		oak      = "oak grows in the wood"
		elm      = "elm grows in the wood"
	)
	texts := f.putTexts(pressure, clock, oak, elm, "who is it that WHO advises")
	paragraph := "My patient is an elderly gardener whose blood pressure seems low, especially mornings. She gets " +
		"dizzy on standing, stumbles across her kitchen, and fears breaking a hip. Could hypotension explain it, " +
		"or might the patient's tablets for blood pressure be too strong for her?"
	for _, c := range []struct {
		query       string
		least, most float64
	}{
		{"the", 0, 0.25},
		{"THE", 0, 0.25},
		{`"of the"`, 0, 0.25},
		{"who is it", 0, 0.25},
		{"what is the time", 0, 0.3},
		{"time", 0.7, 1},
		{"WHO", 0.7, 1},
		{"what is hypotension", 0.7, 1},
		{"hypertension", 0.35, 0.65},
		{"low blood presure makes the patient dizzy", 0.65, 1},
		{paragraph, 0.3, 1},
	} {
		hits := f.hits(corpus.Query{Text: c.query})
		if len(hits) == 0 || hits[0].Score < c.least || hits[0].Score > c.most {
			f.Errorf("%q finds %v, want a best score from %v to %v", c.query, hits, c.least, c.most)
		}
	}

	// Even a chunk that has the query's own vector cannot make stop words relevant.
	hits := f.hits(corpus.Query{Text: "the", Vectors: map[string][]float32{corpus.TextSpace: vectorsOf(clock)[0]}})
	if hits[0].Score > 0.25 || !hits[0].Reading.OnlyStopWords {
		f.Errorf("a hybrid search for a stop word finds %v, read as %+v", hits[0], hits[0].Reading)
	}
	corrections := f.hits(corpus.Query{Text: "Hypertension blood presure"})[0].Reading.Corrections
	want := []corpus.Correction{{Typed: "hypertension", Word: "hypotension"}, {Typed: "presure", Word: "pressure"}}
	if !slices.Equal(corrections, want) {
		f.Errorf("the corrections are %v, want %v", corrections, want)
	}
	// A cluster takes only so many terms, and must say how many it left out.
	var long strings.Builder
	for i := range 300 {
		fmt.Fprintf(&long, "%d ", 1000+i)
	}
	reading := f.hits(corpus.Query{Text: "oak " + long.String() + "elm"})[0].Reading
	_, searched := reading.Words["elm"]
	if searched != (reading.DroppedTerms == 0) {
		f.Errorf("the last word of a long query is searched: %v, with %d terms dropped", searched, reading.DroppedTerms)
	}
	f.expect("the first hit when oak is repeated", texts[f.hits(corpus.Query{Text: "oak elm oak"})[0].Key], oak)
	f.expect("the first hit when elm is repeated", texts[f.hits(corpus.Query{Text: "oak elm elm"})[0].Key], elm)
}
