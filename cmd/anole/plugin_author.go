package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/anole/internal/scaffold"
	"github.com/anole/anole/cmd/anole/internal/term"
)

type newReply struct {
	Success bool     `json:"success"`
	Folder  string   `json:"folder"`
	Files   []string `json:"files"`
}

type buildReply struct {
	Success bool   `json:"success"`
	File    string `json:"file"`
}

func (a *app) pluginNewCommand() *cobra.Command {
	var spec scaffold.Spec
	cmd := &cobra.Command{
		Use:     "new NAME",
		Short:   "Write a small working plugin, with a test, in the folder NAME",
		Example: "  anole plugin new subtitles --kind loader --lang go",
		Args:    needsOneArg("a NAME"),
		RunE: func(_ *cobra.Command, args []string) error {
			spec.Folder = filepath.Clean(args[0])
			if err := spec.Check(); err != nil {
				return usageError{err}
			}
			files, err := scaffold.Write(spec)
			if err != nil {
				return err
			}
			return a.print(newReply{true, spec.Folder, files}, func() {
				a.stdout.Line(term.Green("Wrote "+spec.Folder), term.Plain(": "+strings.Join(files, ", ")))
				a.stdout.Line(term.Plain("Next: anole plugin build " + spec.Folder))
			})
		},
	}
	cmd.Flags().StringVar(&spec.Kind, "kind", "loader", "the `KIND`: "+strings.Join(scaffold.Kinds, ", "))
	cmd.Flags().StringVar(&spec.Language, "lang", "go", "the `LANGUAGE`: "+strings.Join(scaffold.Languages, ", "))
	return cmd
}

func (a *app) pluginBuildCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "build [DIR]",
		Short: "Compile the Go or Rust plugin in DIR to DIR/NAME.wasm",
		Long: `Compile the Go or Rust plugin in DIR to DIR/NAME.wasm, where NAME is the folder's.
A Go plugin that imports sdk/process becomes the program DIR/NAME instead.
For a plugin in Python, it installs what requirements.txt lists in DIR/.venv.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			folder := "."
			if len(args) > 0 {
				folder = args[0]
			}
			file, err := scaffold.Build(cmd.Context(), folder, os.Stderr)
			if err != nil {
				return err
			}
			return a.print(buildReply{true, file}, func() {
				a.stdout.Line(term.Green("Built " + file))
				a.stdout.Line(term.Plain("Next: anole plugin test " + file))
			})
		},
	}
}
