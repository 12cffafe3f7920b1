package eval

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/anole/anole/internal/fault"
)

// Question is a query and the documents that answer it.
type Question struct {
	ID, Text string
	// Kind is the author's own name for a group of questions.
	Kind string
	// Grades has the right documents, each with 1 or more. It is empty if the
	// collection is known to hold no answer.
	Grades map[string]int
	// Origin, if not empty, is the document that the question was taken from. It is left out of rankings.
	Origin string
}

// Other tools' names for the two fields are accepted, so that a file need not be converted.
var (
	textFields   = []string{"question", "query", "q", "text"}
	sourceFields = []string{
		"sources", "source", "expected_sources", "expected_source", "expected", "relevant", "relevant_sources",
		"files", "file", "paths", "path", "documents", "docs", "doc_ids", "doc_id",
	}
)

const questionsRemedy = `Write one line for each question: {"question": "...", "sources": ["docs/page.md"]}.`

// ReadQuestions reads a file of JSON Lines. A split other than "" keeps only
// the questions whose "split" field has that value.
func ReadQuestions(path, split string) ([]Question, error) {
	var questions []Question
	err := eachRecord(path, questionsRemedy, func(fields map[string]json.RawMessage) error {
		var q Question
		var itsSplit string
		err := errors.Join(
			decode(fields, &q.Text, textFields...),
			decode(fields, (*id)(&q.ID), "id", "_id"),
			decode(fields, &q.Kind, "kind"),
			decode(fields, &itsSplit, "split"),
			decode(fields, (*labels)(&q.Grades), sourceFields...),
		)
		switch {
		case err != nil:
			return err
		case strings.TrimSpace(q.Text) == "":
			return errors.New(`it has no "question"`)
		case q.Grades == nil:
			return errors.New(`it has no "sources" (give [] for a question that nothing answers)`)
		case split == "" || split == itsSplit:
			questions = append(questions, q)
		}
		return nil
	})
	switch {
	case err != nil || len(questions) > 0:
		return questions, err
	case split != "":
		return nil, fault.Invalid(`Leave out --split, or give the questions a "split" field.`,
			"%s has no questions in the split %q", path, split)
	}
	return nil, fault.Invalid(questionsRemedy, "%s has no questions", path)
}

// decode reads the first of the named fields that a record has.
func decode(fields map[string]json.RawMessage, into any, names ...string) error {
	for _, name := range names {
		value, ok := fields[name]
		if !ok {
			continue
		}
		if err := json.Unmarshal(value, into); err != nil {
			return fmt.Errorf("%q: %w", name, err)
		}
		return nil
	}
	return nil
}

// labels is a source, a list of them, or an object that gives each a grade.
type labels map[string]int

func (l *labels) UnmarshalJSON(data []byte) error {
	var single string
	var list []string
	grades := map[string]int{}
	switch {
	case json.Unmarshal(data, &single) == nil:
		grades[single] = 1
	case json.Unmarshal(data, &list) == nil:
		for _, source := range list {
			grades[source] = 1
		}
	case json.Unmarshal(data, &grades) != nil:
		return errors.New("it is neither a source, a list of sources nor an object of whole-number grades")
	}
	maps.DeleteFunc(grades, func(source string, grade int) bool { return source == "" || grade <= 0 })
	*l = grades
	return nil
}

func (q Question) expected() []string { return slices.Sorted(maps.Keys(q.Grades)) }
