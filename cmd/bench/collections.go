package main

import (
	"context"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/anole/anole/cmd/internal/eval"
	"github.com/anole/anole/host"
)

// ownFiles are the project's own questions and notes. All are model-labelled.
//
//go:embed questions
var ownFiles embed.FS

const multilingualModel = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

// collection is an indexed set of documents, with questions about it.
type collection struct {
	*eval.Set
	engine *host.Engine
	// corpus is where peers find the documents: a BEIR corpus file, or a folder of Markdown.
	corpus string
	// model is the embedding model, if it is not the default.
	model string
}

// openCollection indexes the collection of a name such as "scifact" or "scifact/train", where the second part
// chooses other questions about the same documents. The database stays in the cache, because embedding it is most
// of the work. The caller closes the engine.
func (b *bench) openCollection(ctx context.Context, name string) (*collection, error) {
	documents, questions, _ := strings.Cut(name, "/")
	engine, err := openEngine(b.database(documents))
	if err != nil {
		return nil, err
	}
	logf("indexing %s into %s", documents, engine.Database())
	c := &collection{engine: engine}
	switch documents {
	case "powershell":
		err = b.indexPowerShell(ctx, c, questions)
	case "german":
		err = b.indexGerman(ctx, c, multilingualModel)
	case "german-default-model":
		err = b.indexGerman(ctx, c, "")
	case "sample":
		err = b.indexSample(ctx, c)
	case "photos":
		err = b.indexPhotos(ctx, c)
	default:
		err = b.indexBEIR(ctx, c, documents, questions)
	}
	if err != nil {
		_ = engine.Close()
		return nil, err
	}
	return c, nil
}

func (b *bench) database(documents string) string {
	return filepath.Join(b.cache, "quality", documents)
}

// indexBEIR takes the questions of a split, or derives them if the split is "abstracts".
func (b *bench) indexBEIR(ctx context.Context, c *collection, name, split string) error {
	dir, err := b.dataset(name)
	if err != nil {
		return err
	}
	c.corpus = filepath.Join(dir, "corpus.jsonl")
	var questions []eval.Question
	if split == "abstracts" {
		questions, err = abstractsAsQuestions(dir)
	} else {
		questions, err = eval.ReadBEIR(dir, split)
	}
	if err != nil {
		return err
	}
	c.Set, err = eval.Ingest(ctx, c.engine, dir, host.IngestRequest{}, questions)
	return err
}

func (b *bench) indexPowerShell(ctx context.Context, c *collection, questions string) error {
	// Beside the database, the pages have the sources that the labels give them.
	c.corpus = b.database("docs-conceptual")
	_, err := b.once("quality", func(string) error {
		archive, err := b.powershell(ctx)
		if err != nil {
			return err
		}
		return replaceFolder(c.corpus, filepath.Join(archive, "docs-conceptual"))
	})
	if err != nil {
		return err
	}
	var labelled []eval.Question
	switch questions {
	case "":
		labelled, err = b.ownQuestions("powershell.jsonl")
	case "names":
		labelled, err = namesAsQuestions(c.corpus)
	default:
		labelled, err = b.ownQuestions("powershell-" + questions + ".jsonl")
	}
	if err != nil {
		return err
	}
	return c.indexFolder(ctx, nil, labelled)
}

func (b *bench) indexGerman(ctx context.Context, c *collection, model string) error {
	var err error
	c.corpus, err = b.ownFile("german-notes.jsonl", filepath.Join("german", "corpus.jsonl"))
	if err != nil {
		return err
	}
	questions, err := b.ownQuestions("german.jsonl")
	if err != nil {
		return err
	}
	c.model = model
	var request host.IngestRequest
	if model != "" {
		request.Settings = map[string]any{"embedder.model": model}
	}
	c.Set, err = eval.Ingest(ctx, c.engine, filepath.Dir(c.corpus), request, questions)
	return err
}

// indexSample takes the small folder of the README, so the suite must run at the top of a clone.
func (b *bench) indexSample(ctx context.Context, c *collection) error {
	questions, err := eval.ReadQuestions(filepath.Join("examples", "questions.jsonl"), "")
	if err != nil {
		return err
	}
	c.corpus = b.database("docs")
	if err := replaceFolder(c.corpus, filepath.Join("examples", "docs")); err != nil {
		return err
	}
	return c.indexFolder(ctx, nil, questions)
}

// indexPhotos takes photographs, with the captions that people wrote for them as the questions.
func (b *bench) indexPhotos(ctx context.Context, c *collection) error {
	dir, err := b.dataset("coco-mini")
	if err != nil {
		return err
	}
	questions, err := eval.ReadBEIR(dir, "test")
	if err != nil {
		return err
	}
	relabel(questions, func(id string) string { return fmt.Sprintf("%012s.jpg", id) })
	c.corpus = c.engine.Database() + ".corpus"
	if _, err := os.Stat(c.corpus); err != nil {
		if err := replaceFolder(c.corpus, filepath.Join(dir, "images")); err != nil {
			return err
		}
	}
	return c.indexFolder(ctx, map[string]any{"mode": "multimodal"}, questions)
}

func (c *collection) indexFolder(ctx context.Context, settings map[string]any, questions []eval.Question) error {
	_, err := c.engine.Ingest(ctx, host.IngestRequest{Paths: []string{c.corpus}, Settings: settings})
	if err != nil {
		return err
	}
	c.Set, err = eval.Against(ctx, c.engine, questions)
	return err
}

func (b *bench) ownQuestions(name string) ([]eval.Question, error) {
	file, err := b.ownFile(name, name)
	if err != nil {
		return nil, err
	}
	return eval.ReadQuestions(file, "")
}

// ownFile writes one of [ownFiles] to a path under the cache's folder "questions", and returns the whole path.
func (b *bench) ownFile(name, target string) (string, error) {
	data, err := ownFiles.ReadFile("questions/" + name)
	if err != nil {
		return "", err
	}
	file := filepath.Join(b.cache, "questions", target)
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return "", err
	}
	return file, os.WriteFile(file, data, 0o666)
}

func questionTexts(questions []eval.Question) (texts []string) {
	for _, question := range questions {
		texts = append(texts, question.Text)
	}
	return texts
}

// relabel replaces the name of each right document.
func relabel(questions []eval.Question, rename func(string) string) {
	for i, question := range questions {
		questions[i].Grades = map[string]int{}
		for name, grade := range question.Grades {
			questions[i].Grades[rename(name)] = grade
		}
	}
}
