package main

import (
	"fmt"
	"math"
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
	questions, err := b.readCodeQuestions(set)
	if err != nil {
		return nil, err
	}
	for i := range questions {
		q := &questions[i]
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
	}
	return questions, nil
}

func (b *bench) readCodeQuestions(set string) ([]codeQuestion, error) {
	if set == "own" {
		return readJSONLines[codeQuestion](ownFiles.ReadFile, "questions/code.jsonl")
	}
	return readDataset[codeQuestion](b, "code", set+".jsonl")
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

// ndcg is the measure of semble's benchmark. It ranks passages and not files, so a second hit in one file earns nothing
// and pushes the later hits down.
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
