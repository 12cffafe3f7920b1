package main

import (
	"encoding/json"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/internal/eval"
)

// stopWordQueries have nothing to search for.
var stopWordQueries = []string{"the", "what is it", "of the and", "how do I", "to be or not"}

func (b *bench) repliesSuite() *cobra.Command {
	var binary, questions, split string
	cmd := &cobra.Command{
		Use:   "replies DATABASE",
		Short: "Size and worth of the default search reply over MCP",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			asked, err := eval.ReadQuestions(questions, split)
			if err != nil {
				return err
			}
			server, err := connect(exec.CommandContext(cmd.Context(), binary, "serve", "--read-only", "--db", args[0]))
			if err != nil {
				return err
			}
			defer server.close()
			return b.replies(server, asked)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&binary, "binary", "./anole", "the `PROGRAM` to measure")
	flags.StringVar(&questions, "questions", "cmd/bench/questions/powershell.jsonl", "the `FILE` of questions")
	flags.StringVar(&split, "split", "", "only the questions of this `SPLIT`")
	return cmd
}

// defaultReply is what an assistant gets for a query and no other argument.
type defaultReply struct {
	SearchMode string `json:"search_mode"`
	Results    []struct {
		Citation string
		Also     []string
	}
	More []struct{ Citation string }

	characters int
}

func askByDefault(server *session, query string) (*defaultReply, error) {
	text, err := server.call("search", map[string]any{"query": query})
	if err != nil {
		return nil, err
	}
	reply := &defaultReply{characters: utf8.RuneCountInString(text)}
	return reply, json.Unmarshal([]byte(text), reply)
}

// citations returns the citations of what is quoted, and of what is only listed.
func (r *defaultReply) citations() (quoted, listed []string) {
	for _, hit := range r.Results {
		quoted = append(quoted, hit.Citation)
		quoted = append(quoted, hit.Also...)
	}
	for _, mention := range r.More {
		listed = append(listed, mention.Citation)
	}
	return quoted, listed
}

func citesAnswer(citations []string, q eval.Question) bool {
	for source := range q.Grades {
		if slices.ContainsFunc(citations, func(c string) bool { return strings.Contains(c, source) }) {
			return true
		}
	}
	return false
}

func (b *bench) replies(server *session, questions []eval.Question) error {
	if err := awaitModel(server); err != nil {
		return err
	}
	var sizes, isQuoted, isCited []float64
	var offTopic []string
	for _, q := range questions {
		if len(q.Grades) == 0 {
			offTopic = append(offTopic, q.Text)
			continue
		}
		reply, err := askByDefault(server, q.Text)
		if err != nil {
			return err
		}
		sizes = append(sizes, float64(reply.characters))
		quoted, listed := reply.citations()
		isQuoted = append(isQuoted, indicator(citesAnswer(quoted, q)))
		isCited = append(isCited, indicator(citesAnswer(slices.Concat(quoted, listed), q)))
	}
	if len(sizes) == 0 {
		return errors.New("no question has an answer")
	}

	b.record("anole", "median_characters", median(sizes))
	b.record("anole", "right_page_quoted", mean(isQuoted))
	b.record("anole", "right_page_quoted_or_listed", mean(isCited))
	return errors.Join(
		b.recordSilence(server, "off_topic", offTopic),
		b.recordSilence(server, "nonsense", nonsense),
		b.recordSilence(server, "stop_words", stopWordQueries),
	)
}

// awaitModel waits until the server has loaded its model, before which it answers by keyword.
func awaitModel(server *session) error {
	for range 60 {
		reply, err := askByDefault(server, "a first question")
		if err != nil || reply.SearchMode == "hybrid" {
			return err
		}
		time.Sleep(time.Second)
	}
	return errors.New("the server still searches by keyword only: give it a database with vectors")
}

// recordSilence records the share of some queries that get no hit.
func (b *bench) recordSilence(server *session, kind string, queries []string) error {
	silent := 0
	for _, query := range queries {
		reply, err := askByDefault(server, query)
		if err != nil {
			return err
		}
		if len(reply.Results)+len(reply.More) == 0 {
			silent++
		} else {
			logf("%q gets a hit", query)
		}
	}
	if len(queries) > 0 {
		b.record("anole", kind+"_without_a_hit", float64(silent)/float64(len(queries)))
	}
	return nil
}
