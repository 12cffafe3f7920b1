package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/cmd/internal/eval"
	"github.com/anole/anole/internal/analysis"
)

func (b *bench) measureCodePeers(ctx context.Context, set string, repositories []*repository) error {
	grep := func(r *repository) ([][]span, error) { return r.ripgrepAll(ctx) }
	if err := b.measureCode("ripgrep", set, repositories, grep, false); err != nil {
		return err
	}
	system, rankings, err := b.runSemble(ctx, repositories)
	if err != nil {
		return err
	}
	lookUp := func(r *repository) ([][]span, error) { return rankings[r.dir], nil }
	return b.measureCode(system, set, repositories, lookUp, false)
}

// runSemble returns semble's rankings by each repository's folder. The system is "semble", or "semble-keywords" if
// its model could not be had.
func (b *bench) runSemble(ctx context.Context, repositories []*repository) (string, map[string][][]span, error) {
	python, err := b.python(ctx, "semble==0.7.0")
	if err != nil {
		return "", nil, err
	}
	cmd, err := b.script(ctx, python, "semble_peer.py")
	if err != nil {
		return "", nil, err
	}
	queries := map[string][]string{}
	for _, r := range repositories {
		for _, q := range r.questions {
			queries[r.dir] = append(queries[r.dir], q.Query)
		}
	}
	input, err := json.Marshal(queries)
	if err != nil {
		return "", nil, err
	}
	cmd.Stdin = bytes.NewReader(input)
	out, err := cmd.Output()
	if err != nil {
		return "", nil, fmt.Errorf("semble: %w", err)
	}
	var reply struct {
		System   string              `json:"system"`
		Rankings map[string][][]span `json:"rankings"`
	}
	err = json.Unmarshal(out, &reply)
	return reply.System, reply.Rankings, err
}

func (r *repository) ripgrepAll(ctx context.Context) ([][]span, error) {
	var rankings [][]span
	for _, q := range r.questions {
		ranking, err := ripgrep(ctx, r.dir, q.Query)
		if err != nil {
			return nil, err
		}
		rankings = append(rankings, ranking)
	}
	return rankings, nil
}

var identifiers = regexp.MustCompile(`\w+`)

// grepWords returns the words that somebody would grep for: all but the stop words, unless there are no others.
func grepWords(query string) []string {
	words := identifiers.FindAllString(strings.ToLower(query), -1)
	slices.Sort(words)
	words = slices.Compact(words)
	telling := slices.DeleteFunc(slices.Clone(words), analysis.Lookup("english").IsStop)
	if len(telling) == 0 {
		return words
	}
	return telling
}

// ripgrep ranks files by how many of a query's words they have, and then by their matching lines. A file's hit is
// the first of its lines with the most words.
func ripgrep(ctx context.Context, dir, query string) ([]span, error) {
	type file struct {
		words, lines int
		wordsByLine  map[int]int
	}
	files := map[string]*file{}
	for _, word := range grepWords(query) {
		linesByPath, err := grepLines(ctx, dir, word)
		if err != nil {
			return nil, err
		}
		for name, lines := range linesByPath {
			if files[name] == nil {
				files[name] = &file{wordsByLine: map[int]int{}}
			}
			f := files[name]
			f.words++
			f.lines += len(lines)
			for _, line := range lines {
				f.wordsByLine[line]++
			}
		}
	}
	names := slices.SortedFunc(maps.Keys(files), func(a, b string) int {
		return cmp.Or(files[b].words-files[a].words, files[b].lines-files[a].lines, strings.Compare(a, b))
	})
	var ranking []span
	for _, name := range names[:min(len(names), eval.Depth)] {
		counts := files[name].wordsByLine
		best := slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b int) int { return counts[a] - counts[b] })
		ranking = append(ranking, span{Path: name, Lines: [2]int{best, best}})
	}
	return ranking, nil
}

// grepLines returns the numbers of the lines that have a word, by path.
func grepLines(ctx context.Context, dir, word string) (map[string][]int, error) {
	cmd := peerCommand(ctx, "rg", "--no-config", "--no-ignore", "--ignore-case", "--fixed-strings",
		"--line-number", "--no-heading", "--only-matching", "--null", "--path-separator=/", "--", word, ".")
	cmd.Dir = dir
	out, err := cmd.Output()
	exit, hasExited := errors.AsType[*exec.ExitError](err)
	foundNothing := hasExited && exit.ExitCode() == 1
	if err != nil && !foundNothing {
		return nil, fmt.Errorf("run ripgrep, which must be installed: %w", err)
	}
	lines := map[string][]int{}
	for match := range strings.Lines(string(out)) {
		name, rest, _ := strings.Cut(match, "\x00")
		number, _, _ := strings.Cut(rest, ":")
		line, err := strconv.Atoi(number)
		name = path.Clean(name)
		// A line is listed once for each match in it.
		if seen := lines[name]; err == nil && (seen == nil || seen[len(seen)-1] != line) {
			lines[name] = append(seen, line)
		}
	}
	return lines, nil
}
