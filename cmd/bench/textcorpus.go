package main

import (
	"context"
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/internal/analysis"
)

// A passage of the text suite has 60 to 140 words.
const leastWords, mostWords = 60, 140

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
	for _, name := range []string{"scifact", "cranfield"} {
		dir, err := b.dataset(name)
		if err != nil {
			return nil, err
		}
		set := querySet{name: name}
		if err := eachText(filepath.Join(dir, "queries.jsonl"), func(_, text string) {
			set.queries = append(set.queries, strings.Join(strings.Fields(text), " "))
		}); err != nil {
			return nil, err
		}
		in.queries = append(in.queries, set)
		if err := eachText(filepath.Join(dir, "corpus.jsonl"), func(title, text string) {
			titles, in.texts = append(titles, title), append(in.texts, strings.Fields(title+" "+text))
		}); err != nil {
			return nil, err
		}
	}
	root, err := b.powershell(ctx)
	if err != nil {
		return nil, err
	}
	var headings []string
	err = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".md" {
			return err
		}
		page, err := os.ReadFile(path)
		in.texts = append(in.texts, strings.Fields(string(page)))
		for line := range strings.Lines(string(page)) {
			if strings.HasPrefix(line, "## ") {
				headings = append(headings, line)
			}
		}
		return err
	})
	in.queries = append(in.queries, querySet{"keywords", slices.Concat(keywordQueries(titles, 150), keywordQueries(headings, 150))})
	return in, err
}

// eachText reads a file of a BEIR folder.
func eachText(path string, yield func(title, text string)) error {
	data, err := os.ReadFile(path)
	for line := range strings.Lines(string(data)) {
		var record struct{ Title, Text string }
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			return err
		}
		yield(record.Title, record.Text)
	}
	return err
}

// keywordQueries draws n queries of one to three neighbouring keywords from titles.
func keywordQueries(titles []string, n int) (queries []string) {
	r := rand.New(rand.NewPCG(1, 1))
	titles = slices.Compact(slices.Sorted(slices.Values(titles)))
	for _, i := range r.Perm(len(titles)) {
		words := slices.DeleteFunc(strings.Fields(strings.ToLower(titles[i])), func(word string) bool {
			return !analysis.IsPlain(word) || analysis.Lookup("english").IsStop(word)
		})
		if size := 1 + len(queries)%3; len(words) >= size && len(queries) < n {
			queries = append(queries, strings.Join(words[r.IntN(len(words)-size+1):][:size], " "))
		}
	}
	return queries
}

// passages returns n passages, by document. The texts hold about 30,000, so they
// are gone through again and again, in a new order and with new cuts each time.
func (in *textInputs) passages(n int) (documents [][]string) {
	r := rand.New(rand.NewPCG(2, 2))
	for n > 0 {
		for _, i := range r.Perm(len(in.texts)) {
			var passages []string
			for words := in.texts[i]; len(words) > 0 && n > 0; n-- {
				size := min(len(words), leastWords+r.IntN(mostWords-leastWords+1))
				passages, words = append(passages, strings.Join(words[:size], " ")), words[size:]
			}
			if passages != nil {
				documents = append(documents, passages)
			}
		}
	}
	return documents
}
