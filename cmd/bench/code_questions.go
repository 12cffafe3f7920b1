package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A codeQuestion has its labels either in Relevant, as "path" or "path:first-last", or in Path and Lines.
type codeQuestion struct {
	Repo string `json:"repo"`
	// Root is the folder whose source files are searched. Without one, the whole repository is.
	Root     string   `json:"root"`
	Query    string   `json:"query"`
	Kind     string   `json:"kind"`
	Relevant []string `json:"relevant"`
	span

	labels []span
}

// A span is some lines of a file, or all of it if Lines are zero.
type span struct {
	Path  string `json:"path"`
	Lines [2]int `json:"lines"`
}

func (s span) String() string {
	if s.Lines[0] == 0 {
		return s.Path
	}
	return fmt.Sprintf("%s:%d-%d", s.Path, s.Lines[0], s.Lines[1])
}

// covers reports whether a hit shares a line with a label.
func (s span) covers(label span) bool {
	overlaps := s.Lines[0] <= label.Lines[1] && label.Lines[0] <= s.Lines[1]
	return s.Path == label.Path && (label.Lines[0] == 0 || overlaps)
}

func (b *bench) codeQuestions(set string) ([]codeQuestion, error) {
	data, err := b.codeQuestionsFile(set)
	if err != nil {
		return nil, err
	}
	var questions []codeQuestion
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var q codeQuestion
		if err := decoder.Decode(&q); err != nil {
			return nil, err
		}
		if q.Path != "" {
			q.labels = append(q.labels, q.span)
		}
		for _, text := range q.Relevant {
			path, lines, hasLines := strings.Cut(text, ":")
			label := span{Path: path}
			_, err := fmt.Sscanf(lines, "%d-%d", &label.Lines[0], &label.Lines[1])
			if hasLines && err != nil {
				return nil, fmt.Errorf("the label %q: %w", text, err)
			}
			q.labels = append(q.labels, label)
		}
		questions = append(questions, q)
	}
	return questions, nil
}

func (b *bench) codeQuestionsFile(set string) ([]byte, error) {
	if set == "own" {
		return ownFiles.ReadFile("questions/code.jsonl")
	}
	path, err := b.dataset(filepath.Join("code", set+".jsonl"))
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

func byRepository(questions []codeQuestion) (groups [][]codeQuestion) {
	for _, q := range questions {
		i := slices.IndexFunc(groups, func(group []codeQuestion) bool { return group[0].Repo == q.Repo })
		if i < 0 {
			groups = append(groups, []codeQuestion{q})
		} else {
			groups[i] = append(groups[i], q)
		}
	}
	return groups
}

// ranksIn returns, in order, the rank from 1 of the first hit that covers each label. A hit counts only once.
func (q *codeQuestion) ranksIn(hits []span) (ranks []int) {
	for _, label := range q.labels {
		i := slices.IndexFunc(hits, func(hit span) bool { return hit.covers(label) })
		if i >= 0 {
			ranks = append(ranks, i+1)
		}
	}
	slices.Sort(ranks)
	return slices.Compact(ranks)
}

func reciprocalRank(ranks []int) float64 {
	if len(ranks) == 0 {
		return 0
	}
	return 1 / float64(ranks[0])
}

// ndcg is the measure of semble's benchmark. Ranks are those of passages, so a second hit in a file takes a place.
func ndcg(ranks []int, labels int) float64 {
	var gain, ideal float64
	for _, rank := range ranks {
		gain += 1 / math.Log2(float64(rank+1))
	}
	for i := range labels {
		ideal += 1 / math.Log2(float64(i+2))
	}
	return gain / ideal
}

// sourceExtensions are those of the languages of the repositories that have a root.
var sourceExtensions = []string{".go", ".py", ".rb", ".ts"}

// mirrorCheckout makes a copy have the source files under a checkout's root or, if root is empty, all of its files.
// It leaves hidden files alone, such as the database, and rewrites only what differs.
func mirrorCheckout(copyDir, checkout, root string) error {
	wanted := map[string]bool{}
	err := eachVisibleFile(checkout, root, func(name string) error {
		if root != "" && !slices.Contains(sourceExtensions, filepath.Ext(name)) {
			return nil
		}
		wanted[name] = true
		return copyIfChanged(filepath.Join(copyDir, name), filepath.Join(checkout, name))
	})
	if err != nil {
		return err
	}
	return eachVisibleFile(copyDir, "", func(name string) error {
		if wanted[name] {
			return nil
		}
		return os.Remove(filepath.Join(copyDir, name))
	})
}

// eachVisibleFile visits the regular files under a folder of dir, by their paths from dir.
func eachVisibleFile(dir, folder string, visit func(name string) error) error {
	start := filepath.ToSlash(filepath.Clean(folder))
	return fs.WalkDir(os.DirFS(dir), start, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		isHidden := name != start && strings.HasPrefix(entry.Name(), ".")
		switch {
		case isHidden && entry.IsDir():
			return fs.SkipDir
		case isHidden || !entry.Type().IsRegular():
			return nil
		}
		return visit(name)
	})
}

func copyIfChanged(to, from string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	old, err := os.ReadFile(to)
	if err == nil && bytes.Equal(old, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o666)
}
