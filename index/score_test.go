package index

import (
	"testing"

	"github.com/anole/anole/internal/corpus"
)

func TestScoresMeanTheSameForEveryModel(t *testing.T) {
	// Unrelated texts have the cosine shared², as all lean towards one axis.
	for name, shared := range map[string]float64{"isotropic": 0, "typical": 0.35, "anisotropic": 0.87} {
		for _, size := range []int{1, 2, 5, 300} {
			if size == 1 && name == "anisotropic" {
				continue // One vector cannot show that a model gives all texts a high cosine.
			}
			l := newLanguage(500, 384)
			axis, topic := randomVector(l.Rand, l.dimensions), randomVector(l.Rand, l.dimensions)
			model := func(meaning []float32) []float32 { return mix(axis, meaning, shared) }
			var docs []*corpus.Document
			for i := range size {
				text, meaning := l.text(20), randomVector(l.Rand, l.dimensions)
				if i == 0 {
					text, meaning = l.text(15)+"rotate the signing keys", topic
				}
				docs = append(docs, document(uint64(i+1), text))
				embed(&docs[i].Chunks[0], model(meaning))
			}
			s := searcherOf(t, docs...)
			for _, q := range modes("how do I rotate keys", model(near(l.Rand, topic, 0.6))) {
				if hits := search(t, s, q); hits[0].Key != 1 || hits[0].Score < 0.5 {
					t.Errorf("%s, %d chunks: the answer comes as %v", name, size, hits[0])
				}
			}
			for _, q := range modes("purple keys wobble zxqv", model(randomVector(l.Rand, l.dimensions))) {
				if hits := search(t, s, q); hits[0].Score >= 0.3 {
					t.Errorf("%s, %d chunks: nonsense finds %v", name, size, hits[0])
				}
			}
		}
	}
}

func modes(text string, v []float32) []corpus.Query {
	return []corpus.Query{{Text: text}, {Vectors: inText(v)}, {Text: text, Vectors: inText(v)}}
}

func TestKeywordHitWinsOnItsOwn(t *testing.T) {
	l := newLanguage(500, 384)
	query := randomVector(l.Rand, l.dimensions)
	var docs []*corpus.Document
	for key := range uint64(200) {
		doc := document(key+1, l.text(20)+"event id")
		embed(&doc.Chunks[0], near(l.Rand, query, 0.45*l.Float64()))
		docs = append(docs, doc)
	}
	far := document(201, l.text(20)+"event id 4104")
	unembedded := document(202, l.text(20)+"quarterly zebra census")
	embed(&far.Chunks[0], randomVector(l.Rand, l.dimensions))
	misspelt := document(203, l.text(15)+"restart the computer, as a restart helps any computer")
	embed(&misspelt.Chunks[0], near(l.Rand, query, 0.1))
	s := searcherOf(t, append(docs, far, unembedded, misspelt)...)
	for text, want := range map[string]uint64{"4104": 201, "what is event id 4104": 201, "zebra census": 202} {
		wantKeys(t, s, corpus.Query{Text: text, Vectors: inText(query), Limit: 1}, want)
	}
	wantKeys(t, s, corpus.Query{Text: "restrat compuetr", Fuzzy: true, Vectors: inText(query), Limit: 1}, 203)
}
