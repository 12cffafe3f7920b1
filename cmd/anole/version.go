package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/sdk"
)

// release is set by the linker in a release's binaries.
var release string

// version returns the release's version or else the module's, as the Go toolchain recorded it.
func version() string {
	if release != "" {
		return release
	}
	info, ok := debug.ReadBuildInfo()
	if ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.1.0-dev"
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			platform := runtime.GOOS + "/" + runtime.GOARCH
			reply := map[string]any{
				"version": version(), "go": runtime.Version(), "platform": platform, "plugin_contract": sdk.Contract,
			}
			details := fmt.Sprintf(" (%s, %s, plugin contract %d)", runtime.Version(), platform, sdk.Contract)
			return a.print(reply, func() { a.stdout.Line(term.Bold("anole "+version()), term.Dim(details)) })
		},
	}
}
