package eval

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/anole/anole/internal/fault"
)

const beirRemedy = "Name a BEIR folder: corpus.jsonl (_id, title, text), " +
	"queries.jsonl (_id, text) and qrels/SPLIT.tsv (query, document, grade)."

// record is a line of a corpus or of its queries.
type record struct {
	ID    id     `json:"_id"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

// ReadBEIR returns the queries of a split, "test" by default, that have a right document.
func ReadBEIR(dir, split string) ([]Question, error) {
	split = cmp.Or(split, "test")
	grades, err := readQrels(filepath.Join(dir, "qrels", split+".tsv"))
	if err != nil {
		return nil, err
	}
	queries := filepath.Join(dir, "queries-"+split+".jsonl")
	if _, err := os.Stat(queries); err != nil {
		queries = filepath.Join(dir, "queries.jsonl")
	}
	var questions []Question
	err = eachRecord(queries, beirRemedy, func(r record) error {
		right := grades[string(r.ID)]
		if right != nil && strings.TrimSpace(r.Text) != "" {
			questions = append(questions, Question{ID: string(r.ID), Text: r.Text, Grades: right})
		}
		return nil
	})
	if err == nil && len(questions) == 0 {
		err = fault.Invalid(beirRemedy, "no query of %s has a right document in the split %q", queries, split)
	}
	return questions, err
}

// readQrels returns the grades of the right documents, by query and then by document.
func readQrels(path string) (map[string]map[string]int, error) {
	grades := map[string]map[string]int{}
	lines := 0
	return grades, eachLine(path, beirRemedy, func(line []byte) error {
		lines++
		fields := strings.Split(string(line), "\t")
		if len(fields) == 1 {
			fields = strings.Fields(fields[0])
		}
		// TREC's own format has one more column, after the query.
		if len(fields) != 3 && len(fields) != 4 {
			return fmt.Errorf("it has %d columns", len(fields))
		}
		query := fields[0]
		doc := fields[len(fields)-2]
		grade, err := strconv.Atoi(fields[len(fields)-1])
		// The first line may be a header.
		if err != nil && lines > 1 {
			return fmt.Errorf("the grade %q is not a whole number", fields[len(fields)-1])
		}
		if grade > 0 {
			if grades[query] == nil {
				grades[query] = map[string]int{}
			}
			grades[query][doc] = grade
		}
		return nil
	})
}
