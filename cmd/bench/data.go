package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// once returns a folder of the cache. It calls fill first, unless an earlier run has filled the folder.
func (b *bench) once(name string, fill func(dir string) error) (string, error) {
	dir := filepath.Join(b.cache, name)
	done := filepath.Join(dir, ".done")
	if _, err := os.Stat(done); err == nil {
		return dir, nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	if err := fill(dir); err != nil {
		return "", fmt.Errorf("prepare %s: %w", name, err)
	}
	return dir, os.WriteFile(done, nil, 0o666)
}

// dataset returns the path of a test collection, or says where to get it.
func (b *bench) dataset(name string) (string, error) {
	path := filepath.Join(b.data, name)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("%w: put the collections of docs/benchmarks.md in a folder and name it with --data", err)
	}
	return path, nil
}

// powershell returns the folder of the unpacked PowerShell documentation.
func (b *bench) powershell(ctx context.Context) (string, error) {
	dir, err := b.once("powershell-docs", func(dir string) error {
		archive, err := b.dataset("powershell-docs.tar.xz")
		if err != nil {
			return err
		}
		return peerCommand(ctx, "tar", "-C", dir, "-xf", archive).Run()
	})
	return filepath.Join(dir, "powershell"), err
}

// abstractCollections are the two BEIR collections whose texts also serve as input for the suites that measure speed.
var abstractCollections = []string{"scifact", "cranfield"}

// beirRecord is a line of a BEIR folder's corpus.jsonl or queries.jsonl.
type beirRecord struct {
	ID          string `json:"_id"`
	Title, Text string
}

// readDataset reads a file of JSON Lines among the test collections.
func readDataset[T any](b *bench, collection, file string) ([]T, error) {
	path, err := b.dataset(filepath.Join(collection, file))
	if err != nil {
		return nil, err
	}
	return readJSONLines[T](os.ReadFile, path)
}

// abstractTexts returns the title and text of each record in one file of the [abstractCollections].
func (b *bench) abstractTexts(file string) ([]string, error) {
	var texts []string
	for _, collection := range abstractCollections {
		records, err := readDataset[beirRecord](b, collection, file)
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			texts = append(texts, strings.TrimSpace(record.Title+"\n\n"+record.Text))
		}
	}
	return texts, nil
}

// readJSONLines reads a file of JSON Lines, from the disk or from among the embedded files.
func readJSONLines[T any](readFile func(string) ([]byte, error), path string) ([]T, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	records, err := decodeAll[T](data)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return records, nil
}

// decodeAll decodes a series of JSON values.
func decodeAll[T any](data []byte) ([]T, error) {
	var values []T
	decoder := json.NewDecoder(bytes.NewReader(data))
	for decoder.More() {
		var value T
		if err := decoder.Decode(&value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// A page is a Markdown file, with its content.
type page struct{ path, text string }

// readPages returns the Markdown files under a folder, in lexical order.
func readPages(folder string) ([]page, error) {
	var pages []page
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".md" {
			return err
		}
		text, err := os.ReadFile(path)
		pages = append(pages, page{path, string(text)})
		return err
	})
	return pages, err
}

// powershellPages returns all pages of the PowerShell documentation.
func (b *bench) powershellPages(ctx context.Context) ([]page, error) {
	folder, err := b.powershell(ctx)
	if err != nil {
		return nil, err
	}
	return readPages(folder)
}

func replaceFolder(folder, from string) error {
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	return os.CopyFS(folder, os.DirFS(from))
}
