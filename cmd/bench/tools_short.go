package main

import (
	"context"
	"os/exec"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/anole/anole/cmd/internal/eval"
)

// shortTool is a tool with one line of description, and what users might say when they need it.
type shortTool struct {
	Name, Description string
	// Split is "tuning" or "held-out". All tools are offered for the requests of either.
	Split string
	// Indirect requests describe a situation, and seldom name what is wanted.
	Requests, Indirect []string
}

func readShortTools() ([]shortTool, error) {
	return readJSONLines[shortTool](ownFiles.ReadFile, "questions/short-tools.jsonl")
}

func shortToolDefinitions() (definitions []mcp.Tool, _ error) {
	tools, err := readShortTools()
	for _, tool := range tools {
		definitions = append(definitions, mcp.NewTool(tool.Name, mcp.WithDescription(tool.Description)))
	}
	return definitions, err
}

// measureShortTools records the gateway's accuracy on each split.
func (b *bench) measureShortTools(ctx context.Context, binary string) error {
	tools, err := readShortTools()
	if err != nil {
		return err
	}
	splits := map[string][]eval.Question{}
	for _, tool := range tools {
		for suffix, requests := range map[string][]string{"": tool.Requests, "-indirect": tool.Indirect} {
			for _, text := range requests {
				question := eval.Question{Text: text, Grades: map[string]int{tool.Name: 1}}
				splits[tool.Split+suffix] = append(splits[tool.Split+suffix], question)
			}
		}
	}
	file, _, err := b.serversFile(shortServer)
	if err != nil {
		return err
	}
	s, err := connect(exec.CommandContext(ctx, binary, "gateway", "--servers", file))
	if err != nil {
		return err
	}
	defer s.close()
	for _, split := range []string{"tuning", "held-out", "tuning-indirect", "held-out-indirect"} {
		err := b.measureDiscovery("anole-short-"+split, s, splits[split])
		if err != nil {
			return err
		}
	}
	return nil
}
