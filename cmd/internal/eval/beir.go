package eval

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/cachedir"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/opensearch/rest"
)

const beirRemedy = "Name a BEIR folder: corpus.jsonl (_id, title, text), queries.jsonl (_id, text) and qrels/SPLIT.tsv (query, document, grade)."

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
		if g := grades[string(r.ID)]; g != nil && strings.TrimSpace(r.Text) != "" {
			questions = append(questions, Question{ID: string(r.ID), Text: r.Text, Grades: g})
		}
		return nil
	})
	if err == nil && len(questions) == 0 {
		err = fault.Invalid(beirRemedy, "no query of %s has a right document in the split %q", queries, split)
	}
	return questions, err
}

// ReadTexts returns the text of each document of a BEIR folder, by its id.
func ReadTexts(dir string) (map[string]string, error) {
	texts := map[string]string{}
	return texts, eachRecord(filepath.Join(dir, "corpus.jsonl"), beirRemedy, func(r record) error {
		texts[string(r.ID)] = r.Text
		return nil
	})
}

func readQrels(path string) (map[string]map[string]int, error) {
	grades, lines := map[string]map[string]int{}, 0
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
		query, doc := fields[0], fields[len(fields)-2]
		grade, err := strconv.Atoi(fields[len(fields)-1])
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

// Ingest brings a database up to date with a BEIR corpus, and returns a set
// that puts the questions to it. The documents go the way of a user's: they are
// written as Markdown files, into a folder beside the database, or in the cache for a cluster.
func Ingest(ctx context.Context, engine *host.Engine, dir string, req host.IngestRequest, questions []Question) (*Set, error) {
	database := engine.Database()
	list, err := engine.List(ctx, host.ListRequest{})
	if err != nil && !fault.Is(err, fault.NotFound) {
		return nil, err
	}
	for i := 0; list != nil && i < len(list.Documents); i++ {
		if source := list.Documents[i].Source; !ownName.MatchString(path.Base(source)) {
			return nil, fault.Invalid("Name a new folder with --db, or leave it out.", "the database %s holds other documents, such as %s", database, source)
		}
	}
	folder := database + ".corpus"
	if rest.IsAddress(database) {
		if folder, err = cachedir.Path(fmt.Sprintf("eval/%.8x", sha256.Sum256([]byte(database)))); err != nil {
			return nil, err
		}
	}
	ids, err := unpack(ctx, filepath.Join(dir, "corpus.jsonl"), folder)
	if err != nil {
		return nil, err
	}
	req.Paths = []string{folder}
	reply, err := engine.Ingest(ctx, req)
	if err != nil {
		return nil, err
	}
	if reply.Documents == 0 {
		return nil, fault.Invalid(beirRemedy, "no document of %s has any text", dir)
	}
	set := &Set{Questions: questions, engine: engine, warnings: reply.Warnings, name: func(d host.Document) string { return ids[path.Base(d.Source)] }}
	if lost := len(ids) - reply.Documents; lost > 0 {
		set.warnings = append(set.warnings, fmt.Sprintf("%d of %d documents are empty or could not be read", lost, len(ids)))
	}
	return set, nil
}

// unpack makes folder hold a file for each document, and returns their ids by file name.
func unpack(ctx context.Context, corpus, folder string) (map[string]string, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	ids := map[string]string{}
	var failure error
	err := eachRecord(corpus, beirRemedy, func(r record) error {
		name := FileName(string(r.ID))
		if r.ID == "" || ids[name] != "" {
			return fmt.Errorf("the _id %q is empty or was used before", r.ID)
		}
		ids[name] = string(r.ID)
		// The blank line keeps a text that starts with dashes from passing for front matter.
		text := "\n" + r.Text + "\n"
		if title := strings.Join(strings.Fields(r.Title), " "); title != "" {
			text = "# " + title + "\n" + text
		}
		failure = cmp.Or(ctx.Err(), os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
		return failure
	})
	if err != nil {
		return nil, cmp.Or(failure, err)
	}
	files, err := os.ReadDir(folder)
	for _, f := range files {
		if ids[f.Name()] == "" && ownName.MatchString(f.Name()) {
			err = errors.Join(err, os.Remove(filepath.Join(folder, f.Name())))
		}
	}
	return ids, err
}

const consonants = "bcdfghjklmnpqrstvwxz"

var ownName = regexp.MustCompile(`^[` + consonants + `]{16}\.md$`)

// FileName returns the name of the file that [Ingest] writes for a BEIR id. It is a word that no query holds.
// Paths are searched, and an id must not give an answer away.
func FileName(doc string) string {
	sum := sha256.Sum256([]byte(doc))
	name := sum[:16]
	for i, b := range name {
		name[i] = consonants[int(b)%len(consonants)]
	}
	return string(name) + ".md"
}
