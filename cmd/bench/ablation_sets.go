package main

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/anole/anole/cmd/internal/eval"
	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/store"
)

// An embeddedSet is a collection whose questions have their vectors already. A ranking can then be judged on the store
// alone, without an engine or a model.
type embeddedSet struct {
	Name, Database string
	Questions      []eval.Question
	// Vectors has the vector of each question.
	Vectors [][]float32
	// Names has what the questions call each document, by its key.
	Names map[uint64]string
}

// embeddedSet prepares a set once. After a change to its questions, delete the cache's folder "ablation".
func (b *bench) embeddedSet(ctx context.Context, name string) (*embeddedSet, error) {
	const fileName = "set.gob"
	dir, err := b.once(filepath.Join("ablation", strings.ReplaceAll(name, "/", "-")), func(dir string) error {
		set, err := b.embedSet(ctx, name, dir)
		if err != nil {
			return err
		}
		file, err := os.Create(filepath.Join(dir, fileName))
		if err != nil {
			return err
		}
		return errors.Join(gob.NewEncoder(file).Encode(set), file.Close())
	})
	if err != nil {
		return nil, err
	}
	file, err := os.Open(filepath.Join(dir, fileName))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	set := new(embeddedSet)
	return set, gob.NewDecoder(file).Decode(set)
}

// embedSet gives the set a database of its own in dir, so that its keys stay as they are.
func (b *bench) embedSet(ctx context.Context, name, dir string) (*embeddedSet, error) {
	asked, added, _ := strings.Cut(name, "+")
	c, err := b.openCollection(ctx, asked)
	if err != nil {
		return nil, err
	}
	defer c.engine.Close()
	databases := []string{c.engine.Database()}
	if added != "" {
		other, err := b.openCollection(ctx, added)
		if err != nil {
			return nil, err
		}
		defer other.engine.Close()
		databases = append(databases, other.engine.Database())
	}

	set := &embeddedSet{Name: name, Database: filepath.Join(dir, "db"), Questions: c.Questions}
	if err := os.RemoveAll(set.Database); err != nil {
		return nil, err
	}
	for _, database := range databases {
		if err := copyDocuments(ctx, database, set.Database, func(backend.Put) {}); err != nil {
			return nil, err
		}
	}
	set.Names, err = namesByKey(ctx, set.Database, c.Set)
	if err != nil {
		return nil, err
	}
	if err := b.addOffTopic(set, asked); err != nil {
		return nil, err
	}

	settings := sdk.Settings{}
	if c.model != "" {
		settings["model"] = c.model
	}
	set.Vectors, err = embedTexts(ctx, settings, sdk.Query, questionTexts(set.Questions))
	return set, err
}

// addOffTopic adds off-topic questions, from the PowerShell sets, to the English collections that have few.
// SciFact gets none, because it does answer those about health.
func (b *bench) addOffTopic(set *embeddedSet, collection string) error {
	file := map[string]string{
		"cranfield":           "powershell.jsonl",
		"cranfield/abstracts": "powershell-paragraphs.jsonl",
		"sample":              "powershell.jsonl",
		"photos":              "powershell.jsonl",
	}[collection]
	if file == "" {
		return nil
	}
	questions, err := b.ownQuestions(file)
	for _, question := range questions {
		if len(question.Grades) == 0 {
			set.Questions = append(set.Questions, question)
		}
	}
	return err
}

func namesByKey(ctx context.Context, path string, set *eval.Set) (map[uint64]string, error) {
	database := store.Open(path)
	defer database.Close()
	names := map[uint64]string{}
	return names, database.View(ctx, func(db backend.Reader) error {
		for entry, err := range db.Entries("") {
			if err != nil {
				return err
			}
			source := string(entry.Source)
			names[entry.Key] = cmp.Or(set.Name(host.Document{Source: source}), source)
		}
		return nil
	})
}
