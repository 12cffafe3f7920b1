package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/anole/anole/cmd/internal/eval"
)

// abstractsAsQuestions derives questions of a paragraph. Of each query's right documents, the one with the least id
// becomes the question, and the others are its answers.
func abstractsAsQuestions(dir string) ([]eval.Question, error) {
	queries, err := eval.ReadBEIR(dir, "test")
	if err != nil {
		return nil, err
	}
	documents, err := readJSONLines[beirRecord](os.ReadFile, filepath.Join(dir, "corpus.jsonl"))
	if err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for _, document := range documents {
		texts[document.ID] = document.Text
	}

	var questions []eval.Question
	for _, query := range queries {
		first := slices.Min(slices.Collect(maps.Keys(query.Grades)))
		delete(query.Grades, first)
		if len(query.Grades) > 0 && strings.TrimSpace(texts[first]) != "" {
			questions = append(questions, eval.Question{Text: texts[first], Grades: query.Grades, Origin: first})
		}
	}
	return questions, nil
}

// namePattern matches the names of commands, such as Get-Printer, and numbers of four to six digits.
var namePattern = regexp.MustCompile(`\b([A-Z][a-z]+-[A-Z][A-Za-z]+|\d{4,6})\b`)

// namesAsQuestions derives questions of one word. They are about 100 of the names that only one page has, taken at
// equal steps in sorted order.
func namesAsQuestions(folder string) ([]eval.Question, error) {
	pages := map[string]map[string]int{}
	parent := os.DirFS(filepath.Dir(folder))
	err := fs.WalkDir(parent, filepath.Base(folder), func(page string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(page, ".md") {
			return err
		}
		text, err := fs.ReadFile(parent, page)
		for _, name := range namePattern.FindAllString(string(text), -1) {
			if pages[name] == nil {
				pages[name] = map[string]int{}
			}
			pages[name][page] = 1
		}
		return err
	})
	maps.DeleteFunc(pages, func(_ string, pages map[string]int) bool { return len(pages) > 1 })
	names := slices.Sorted(maps.Keys(pages))
	var questions []eval.Question
	for i := 0; i < len(names); i += max(1, len(names)/100) {
		questions = append(questions, eval.Question{Text: names[i], Grades: pages[names[i]]})
	}
	return questions, err
}
