package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"
	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/internal/eval"
)

// The names of the two servers whose tools the gateway chooses among.
const (
	azureServer = "azure"
	shortServer = "apps"
)

func (b *bench) toolsSuite() *cobra.Command {
	var serve, binary string
	cmd := &cobra.Command{
		Use:   "tools",
		Short: "The gateway's accuracy, size and delay, against calling a server directly",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if serve != "" {
				return b.serveTools(serve)
			}
			if binary == "" {
				binary, err = b.buildAnoleWithModel(cmd.Context())
				if err != nil {
					return err
				}
			}
			if err := b.measureShortTools(cmd.Context(), binary); err != nil {
				return err
			}
			return b.measureGateway(cmd.Context(), binary)
		},
	}
	cmd.Flags().StringVar(&serve, "serve", "", "be the server with this `NAME`: azure or apps")
	cmd.Flags().StringVar(&binary, "binary", "", "measure the anole at `PATH` instead of building one")
	return cmd
}

// serveTools offers the tools of a collection, which all answer at once.
func (b *bench) serveTools(name string) error {
	definitions := b.azureToolDefinitions
	if name == shortServer {
		definitions = shortToolDefinitions
	}
	tools, err := definitions()
	if err != nil {
		return err
	}
	s := mcpserver.NewMCPServer("tools", "1")
	for _, tool := range tools {
		s.AddTool(tool, func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.NewToolResultText("done"), nil
		})
	}
	return mcpserver.ServeStdio(s)
}

func (b *bench) azureToolDefinitions() (tools []mcp.Tool, _ error) {
	var file struct {
		Results []struct {
			Command, Description string
			Option               []struct{ Name, Description string }
		}
	}
	data, err := os.ReadFile(filepath.Join(b.data, "tools", "tools.json"))
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(data, &file)
	for _, t := range file.Results {
		options := []mcp.ToolOption{mcp.WithDescription(t.Description)}
		for _, o := range t.Option {
			options = append(options, mcp.WithString(strings.TrimLeft(o.Name, "-"), mcp.Description(o.Description)))
		}
		tools = append(tools, mcp.NewTool(strings.ReplaceAll(t.Command, " ", "_"), options...))
	}
	return tools, err
}

// serversFile writes a gateway's configuration for one server. It returns its path and the server's command line.
func (b *bench) serversFile(name string) (file string, command []string, _ error) {
	self, err := os.Executable()
	if err != nil {
		return "", nil, err
	}
	command = []string{self, "tools", "--serve", name, "--data", b.data}
	entry := map[string]any{"command": self, "args": command[1:]}
	config, err := json.Marshal(map[string]any{"mcpServers": map[string]any{name: entry}})
	if err != nil {
		return "", nil, err
	}
	file = filepath.Join(b.cache, name+".mcp.json")
	return file, command, os.WriteFile(file, config, 0o666)
}

func (b *bench) measureGateway(ctx context.Context, binary string) error {
	questions, err := eval.ReadBEIR(filepath.Join(b.data, "tools"), "")
	if err != nil {
		return err
	}
	file, direct, err := b.serversFile(azureServer)
	if err != nil {
		return err
	}
	for _, system := range []struct {
		name string
		cmd  *exec.Cmd
	}{
		{"direct", exec.CommandContext(ctx, direct[0], direct[1:]...)},
		{"anole", exec.CommandContext(ctx, binary, "gateway", "--servers", file)},
		{"anole-keywords", exec.CommandContext(ctx, binary, "gateway", "--servers", file, "--embedder", "none")},
	} {
		s, err := connect(system.cmd)
		if err != nil {
			return err
		}
		if system.name != "direct" {
			err = b.measureDiscovery(system.name, s, questions)
		}
		if err == nil {
			err = b.measureCalls(system.name, s)
		}
		s.close()
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) measureDiscovery(system string, s *session, questions []eval.Question) error {
	var isFirst, isInFive, times []float64
	for _, q := range questions {
		start := time.Now()
		text, err := s.call("discover_tools", map[string]any{"query": q.Text})
		times = append(times, milliseconds(time.Since(start)))
		if err != nil {
			return err
		}
		var reply struct{ Tools []struct{ Name string } }
		if err := json.Unmarshal([]byte(text), &reply); err != nil {
			return err
		}
		rank := slices.IndexFunc(reply.Tools, func(t struct{ Name string }) bool {
			_, name, _ := strings.Cut(t.Name, "__")
			return q.Grades[name] > 0
		})
		isFirst = append(isFirst, indicator(rank == 0))
		isInFive = append(isInFive, indicator(rank >= 0 && rank < 5))
	}
	b.record(system, "right_first", mean(isFirst))
	b.record(system, "right_in_five", mean(isInFive))
	b.record(system, "first_discovery_ms", times[0])
	b.record(system, "discovery_p50_ms", median(times))
	b.record(system, "discovery_p95_ms", percentile(times, 95))
	return nil
}

func (b *bench) measureCalls(system string, s *session) error {
	list, err := s.request("tools/list", struct{}{})
	if err != nil {
		return err
	}
	b.record(system, "tool_list_bytes", float64(len(list.Tools)))

	name := "acr_registry_list"
	args := map[string]any{"tenant": "t"}
	if system != "direct" {
		args = map[string]any{"name": name, "arguments": args}
		name = "call_tool"
	}
	times := make([]float64, 1000)
	for i := range times {
		start := time.Now()
		if _, err := s.call(name, args); err != nil {
			return err
		}
		times[i] = milliseconds(time.Since(start))
	}
	b.record(system, "call_p50_ms", median(times))
	return nil
}
