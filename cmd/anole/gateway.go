package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/anole/anole/host/gateway"
	"github.com/anole/anole/host/mcp/compat"
	"github.com/anole/anole/plugins/stock"
)

type gatewayFlags struct {
	gateway.Options
	http            httpFlags
	embedder, model string
}

func (a *app) gatewayCommand() *cobra.Command {
	var f gatewayFlags
	cmd := &cobra.Command{
		Use:   "gateway --servers FILE",
		Short: "Put many MCP servers behind three tools",
		Long: `Stand in front of the MCP servers in FILE, and show a client only discover_tools,
call_tool, health_check and the tools that FILE lists as "essential".

FILE is a client's usual configuration, with "mcpServers" or "servers". Each server
is started once to be listed, and after that only when one of its tools is called.`,
		Example: `  {"mcpServers": {"tools": {"command": "anole", "args": ["gateway", "--servers", "~/mcp.json"]}}}`,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.runGateway(cmd.Context(), &f) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.Servers, "servers", "", "the `FILE` that lists the servers")
	flags.StringSliceVar(&f.Essential, "essential", nil, "a `LIST` of tools to show directly, as server__tool")
	flags.IntVar(&f.MaxTools, "max-tools", 0, "the most tools to show, the gateway's three included (default 10)")
	flags.DurationVar(&f.Idle, "idle", 5*time.Minute, "how long an unused server runs")
	flags.DurationVar(&f.StartTimeout, "start-timeout", time.Minute, "how long a server may take to start")
	flags.DurationVar(&f.CallTimeout, "call-timeout", 10*time.Minute,
		"how long a call may go without an answer or progress")
	flags.StringVar(&f.embedder, "embedder", "", "the `PLUGIN` that embeds tools: onnx (the default), hash or none")
	flags.StringVar(&f.model, "model", "", "the embedder's `MODEL`")
	registerMaxReply(flags, &f.MaxReply)
	f.http.register(flags, "", "also serve /mcp, /health and /select-tools at `ADDR`")
	return cmd
}

func (a *app) runGateway(ctx context.Context, f *gatewayFlags) error {
	a.serving = true
	opts := f.Options
	if opts.Servers == "" {
		return invalidUsage("Give --servers FILE, a client's MCP configuration.", "gateway needs a list of servers")
	}
	if min(opts.Idle, opts.StartTimeout, opts.CallTimeout) <= 0 || opts.MaxTools < 0 {
		return invalidUsage("Give a positive value, such as 30s for a time.", "a limit is zero or negative")
	}
	maxDiscovered, maxListed, err := compat.GatewayLimits()
	if err != nil {
		return usageError{err}
	}

	opts.Limit = maxDiscovered
	opts.MaxTools = cmp.Or(opts.MaxTools, maxListed)
	opts.Modules = stock.Modules()
	opts.Version = version()
	opts.Log = a.logger()
	opts.HTTP = f.http.options(a, "/mcp")
	opts.Settings = map[string]any{}
	addSettings(opts.Settings, map[string]string{"embedder.plugin": f.embedder, "embedder.model": f.model})

	// With --http, stdin is read only if a client may be on it. Reading a terminal would stop a background job.
	var in io.Reader = os.Stdin
	info, err := os.Stdin.Stat()
	mayHaveClient := err == nil && info.Mode()&os.ModeCharDevice == 0
	if f.http.Address != "" && !mayHaveClient {
		in = nil
	}
	return asUsage(gateway.Serve(ctx, opts, in, os.Stdout))
}
