package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/anole/anole/host/mcp"
)

func (a *app) serveCommand() *cobra.Command {
	var flags ingestFlags
	var roots []string
	var images string
	var privateURLs bool
	cmd := &cobra.Command{
		Use:   "serve [PATH...]",
		Short: "Serve the database to an MCP client on stdio",
		Long: `Serve the database to an MCP client on standard input and output.

Any PATHs are indexed in the background, so the client is answered at once. The
client's tools can have files read only under the PATHs, each --root, the folders
that you ingested yourself, and the working folder unless it is / or your home.`,
		Example: `  anole serve ~/notes

In a client's configuration:
  {"mcpServers": {"notes": {"command": "anole", "args": ["serve", "~/notes"]}}}`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			a.serving = true
			req, err := flags.request(paths)
			if err != nil {
				return err
			}
			ctx, err := a.open(cmd, paths)
			if err != nil {
				return err
			}
			return mcp.ServeStdio(ctx, a.engine, mcp.Options{Version: version(), Ingest: req, Roots: roots, Images: images, AllowPrivateURLs: privateURLs, Log: a.logger()}, os.Stdin, os.Stdout)
		},
	}
	flags.register(cmd.Flags())
	cmd.Flags().Var(oneOf(&images, "block", "base64", "none"), "images", "how a hit carries its picture (default block)")
	cmd.Flags().BoolVar(&privateURLs, "allow-private-urls", false, "let the client ingest URLs on this machine and its network")
	cmd.Flags().StringArrayVar(&roots, "root", nil, "let the client ingest files under `DIR` (repeatable)")
	return cmd
}
