package main

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/anole/anole/internal/analysis"
)

// A passage of the text suite has 60 to 140 words.
const (
	minWords = 60
	maxWords = 140
)

// textInputs are the texts and the queries of the text suite.
type textInputs struct {
	// texts has the words of each document.
	texts   [][]string
	queries []querySet
}

type querySet struct {
	name    string
	queries []string
}

func (b *bench) textInputs(ctx context.Context) (*textInputs, error) {
	in := new(textInputs)
	var titles []string
	for _, name := range abstractCollections {
		queries, err := readDataset[beirRecord](b, name, "queries.jsonl")
		if err != nil {
			return nil, err
		}
		set := querySet{name: name}
		for _, query := range queries {
			set.queries = append(set.queries, strings.Join(strings.Fields(query.Text), " "))
		}
		in.queries = append(in.queries, set)

		abstracts, err := readDataset[beirRecord](b, name, "corpus.jsonl")
		if err != nil {
			return nil, err
		}
		for _, abstract := range abstracts {
			titles = append(titles, abstract.Title)
			in.texts = append(in.texts, strings.Fields(abstract.Title+" "+abstract.Text))
		}
	}

	pages, err := b.powershellPages(ctx)
	if err != nil {
		return nil, err
	}
	var headings []string
	for _, page := range pages {
		in.texts = append(in.texts, strings.Fields(page.text))
		for line := range strings.Lines(page.text) {
			if strings.HasPrefix(line, "## ") {
				headings = append(headings, line)
			}
		}
	}
	keywords := slices.Concat(keywordQueries(titles, 150), keywordQueries(headings, 150))
	in.queries = append(in.queries, querySet{"keywords", keywords})
	return in, nil
}

// keywordQueries draws n queries of one to three neighbouring keywords from titles.
func keywordQueries(titles []string, n int) (queries []string) {
	random := rand.New(rand.NewPCG(1, 1))
	titles = slices.Compact(slices.Sorted(slices.Values(titles)))
	for _, i := range random.Perm(len(titles)) {
		words := slices.DeleteFunc(strings.Fields(strings.ToLower(titles[i])), func(word string) bool {
			return !analysis.IsPlain(word) || analysis.Lookup("english").IsStop(word)
		})
		size := 1 + len(queries)%3
		if len(words) >= size && len(queries) < n {
			start := random.IntN(len(words) - size + 1)
			queries = append(queries, strings.Join(words[start:start+size], " "))
		}
	}
	return queries
}

// passages returns n passages, by document. The texts hold about 30,000, so they
// are gone through again and again, in a new order and with new cuts each time.
func (in *textInputs) passages(n int) (documents [][]string) {
	random := rand.New(rand.NewPCG(2, 2))
	for n > 0 {
		for _, i := range random.Perm(len(in.texts)) {
			var passages []string
			for words := in.texts[i]; len(words) > 0 && n > 0; n-- {
				size := min(len(words), minWords+random.IntN(maxWords-minWords+1))
				passages = append(passages, strings.Join(words[:size], " "))
				words = words[size:]
			}
			if passages != nil {
				documents = append(documents, passages)
			}
		}
	}
	return documents
}
