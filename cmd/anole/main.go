// Command anole turns a folder into a knowledge base that the command line and
// any MCP client can search, with citations.
//
// This package only parses command lines and prints replies; package host does the work. Begin with [app.root],
// which lists the commands. Each one is in the file of its name, and app.go has what they share.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/anole/anole/host/mcp/compat"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/plugins/stock"
)

// The exit statuses besides 0.
const (
	exitFailed  = 1
	exitUsage   = 2
	exitPartial = 3
)

// errPartial ends a command that has already listed the files that failed.
var errPartial = errors.New("some files failed")

// errReported ends a command whose reply has already said how it failed.
var errReported = errors.New("failed")

func main() {
	stock.Main()
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second Ctrl-C ends the process at once.
	context.AfterFunc(ctx, stop)

	app := newApp()
	cmd, err := app.root().ExecuteContextC(ctx)
	app.close()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errPartial):
		return exitPartial
	case errors.Is(err, errReported):
		return exitFailed
	}

	if !app.accepted {
		// Cobra refused the command line, perhaps before it came to --json.
		app.json = app.json || wantsJSON(os.Args[1:])
		err = rewordCobraError(cmd, err)
	}
	app.fail(fault.From(err))
	if _, isUsage := errors.AsType[usageError](err); isUsage {
		return exitUsage
	}
	return exitFailed
}

// wantsJSON looks for --json in a command line that could not be parsed.
func wantsJSON(args []string) bool {
	for _, arg := range args {
		if arg == "--json" || arg == "--" {
			return arg == "--json"
		}
	}
	return false
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "anole",
		Short: "Search a folder by meaning and by keyword, with citations",
		Long: `anole turns a folder into a knowledge base that you, and any MCP client, can
search by meaning and by keyword. Every hit cites its file and lines.

Exit status: 0 done, 1 failed, 2 wrong usage, 3 done except for some files.`,
		Example: `  anole search "how do I rotate the keys?" ~/notes
  anole serve ~/notes`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	flags := root.PersistentFlags()
	flags.StringArrayVar(&a.databases, "db", nil,
		"the database: a `DIR`, or opensearch://HOST:9200/NAME (default: $ANOLE_DB, or the nearest .anole)")
	flags.BoolVar(&a.json, "json", false, "print the reply as JSON")
	flags.BoolVarP(&a.quiet, "quiet", "q", false, "show no progress")
	flags.BoolVar(&a.verbose, "verbose", false, "log what plugins and workers do")

	addGroup(root, "Search",
		a.searchCommand(), a.serveCommand(), a.uiCommand(), a.gatewayCommand(), a.readCommand(), a.listCommand())
	addGroup(root, "Keep a database",
		a.ingestCommand(), a.syncCommand(), a.deleteCommand(), a.rebuildCommand(), a.statsCommand(),
		a.configCommand(), a.exportCommand(), a.importCommand(), a.doctorCommand())
	addGroup(root, "Extend", a.pluginCommand(), a.trustCommand())
	addGroup(root, "Other", a.evalCommand(), a.modelsCommand(), a.versionCommand())
	root.SetHelpCommandGroupID("Other")
	root.SetCompletionCommandGroupID("Other")

	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.RunE = func(*cobra.Command, []string) error {
			return errors.New("completion needs a shell, such as bash")
		}
	}
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) (err error) {
		a.accepted = !cmd.HasSubCommands()
		a.compatConfig, err = compat.Read(a.compatName)
		return asUsage(err)
	}
	return root
}

// addGroup adds commands under one title of the help.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// parentCommand makes a command that only holds others, so that a wrong or missing one is a usage error.
func parentCommand(use, short string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
		return fmt.Errorf("%s needs a command, such as %s", use, children[0].Name())
	}}
	cmd.AddCommand(children...)
	return cmd
}
