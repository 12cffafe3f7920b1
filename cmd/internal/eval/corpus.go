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
	"strings"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/cachedir"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/opensearch/rest"
)

// Ingest brings a database up to date with a BEIR corpus, and returns a set that puts the questions to it.
// The documents are written out as Markdown files and then ingested, just as a user's files are.
func Ingest(
	ctx context.Context, engine *host.Engine, dir string, req host.IngestRequest, questions []Question,
) (*Set, error) {
	if err := checkOnlyCorpusFiles(ctx, engine); err != nil {
		return nil, err
	}
	folder, err := corpusFolder(engine.Database())
	if err != nil {
		return nil, err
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

	idOf := func(d host.Document) string { return ids[path.Base(d.Source)] }
	set := &Set{Questions: questions, engine: engine, warnings: reply.Warnings, Name: idOf}
	lost := len(ids) - reply.Documents
	if lost > 0 {
		set.warn(fmt.Sprintf("%d of %d documents are empty or could not be read", lost, len(ids)))
	}
	return set, nil
}

// checkOnlyCorpusFiles refuses a database with documents that [Ingest] did not write, since it may be the user's own.
func checkOnlyCorpusFiles(ctx context.Context, engine *host.Engine) error {
	list, err := engine.List(ctx, host.ListRequest{})
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	for _, d := range list.Documents {
		if !corpusFileName.MatchString(path.Base(d.Source)) {
			return fault.Invalid("Name a new folder with --db, or leave it out.",
				"the database %s holds other documents, such as %s", engine.Database(), d.Source)
		}
	}
	return nil
}

// corpusFolder returns where the files go: beside the database or, for a cluster, in the cache.
func corpusFolder(database string) (string, error) {
	if !rest.IsAddress(database) {
		return database + ".corpus", nil
	}
	return cachedir.Path(fmt.Sprintf("eval/%.8x", sha256.Sum256([]byte(database))))
}

// unpack makes folder hold a file for each document, and returns their ids by file name.
func unpack(ctx context.Context, corpus, folder string) (map[string]string, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	ids := map[string]string{}
	// eachRecord blames the corpus for any error, so an error in writing is remembered separately.
	var writeErr error
	err := eachRecord(corpus, beirRemedy, func(r record) error {
		name := FileName(string(r.ID))
		if r.ID == "" || ids[name] != "" {
			return fmt.Errorf("the _id %q is empty or was used before", r.ID)
		}
		ids[name] = string(r.ID)
		// The blank line keeps a text that starts with dashes from passing for front matter.
		text := "\n" + r.Text + "\n"
		title := strings.Join(strings.Fields(r.Title), " ")
		if title != "" {
			text = "# " + title + "\n" + text
		}
		writeErr = cmp.Or(ctx.Err(), os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
		return writeErr
	})
	if err != nil {
		return nil, cmp.Or(writeErr, err)
	}

	// An earlier corpus may have left files behind.
	files, err := os.ReadDir(folder)
	for _, f := range files {
		if ids[f.Name()] == "" && corpusFileName.MatchString(f.Name()) {
			err = errors.Join(err, os.Remove(filepath.Join(folder, f.Name())))
		}
	}
	return ids, err
}

const consonants = "bcdfghjklmnpqrstvwxz"

var corpusFileName = regexp.MustCompile(`^[` + consonants + `]{16}\.md$`)

// FileName returns the name of the file that [Ingest] writes for a BEIR id. It is a random word,
// because paths are searched too and an id must not give an answer away.
func FileName(doc string) string {
	sum := sha256.Sum256([]byte(doc))
	name := sum[:16]
	for i, b := range name {
		name[i] = consonants[int(b)%len(consonants)]
	}
	return string(name) + ".md"
}
