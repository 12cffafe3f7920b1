package main

import (
	"cmp"
	"context"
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

var sembleScript = script{"semble_peer.py", []string{"semble==0.7.0"}}

func (b *bench) measureCodePeers(ctx context.Context, set string, repositories []*repository) error {
	grep := func(r *repository, question int) ([]span, error) {
		return ripgrep(ctx, r.dir, r.questions[question].Query)
	}
	if err := b.measureCode("ripgrep", set, repositories, grep, false); err != nil {
		return err
	}

	// semble answers all questions in one run. Its input and its rankings are by each repository's folder.
	queries := map[string][]string{}
	for _, r := range repositories {
		for _, q := range r.questions {
			queries[r.dir] = append(queries[r.dir], q.Query)
		}
	}
	var semble struct {
		// System is "semble", or "semble-keywords" if its model could not be downloaded.
		System   string
		Rankings map[string][][]span
	}
	if err := b.runScript(ctx, sembleScript, queries, &semble); err != nil {
		return err
	}
	lookUp := func(r *repository, question int) ([]span, error) { return semble.Rankings[r.dir][question], nil }
	return b.measureCode(semble.System, set, repositories, lookUp, false)
}

var identifiers = regexp.MustCompile(`\w+`)

// grepWords returns the words that somebody would grep for: all but the stop words, unless there are no others.
func grepWords(query string) []string {
	words := identifiers.FindAllString(strings.ToLower(query), -1)
	slices.Sort(words)
	words = slices.Compact(words)
	keywords := slices.DeleteFunc(slices.Clone(words), analysis.Lookup("english").IsStop)
	if len(keywords) == 0 {
		return words
	}
	return keywords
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
		"--line-number", "--no-heading", "--null", "--path-separator=/", "--", word, ".")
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
		if err == nil {
			name = path.Clean(name)
			lines[name] = append(lines[name], line)
		}
	}
	return lines, nil
}
