package main

import (
	"bufio"
	"context"
	"os"
	"strings"

	"github.com/anole/anole/cmd/anole/internal/term"
)

// canAsk reports whether a person is at the terminal to see a question and to answer it.
func (a *app) canAsk() bool { return term.New(os.Stdin).Terminal() && a.stderr.Terminal() }

// confirm asks a question, and reports whether the answer is yes.
func (a *app) confirm(ctx context.Context, question string) bool {
	a.stderr.Line(term.Bold(question))
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // A failed read counts as no.
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case line := <-answer:
		return line == "y" || line == "yes"
	case <-ctx.Done():
		return false
	}
}
