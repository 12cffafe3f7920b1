package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/anole/anole/internal/fault"
)

// usageError is a command line that could never work, whatever the database holds.
type usageError struct{ error }

func (u usageError) Unwrap() error { return u.error }

// invalidUsage returns a [usageError] with a remedy and a formatted message.
func invalidUsage(remedy, format string, args ...any) error {
	return usageError{fault.Invalid(remedy, format, args...)}
}

// asUsage turns an invalid argument into a [usageError], and leaves other errors alone.
// It is for work such as starting a server, whose only arguments are the flags.
func asUsage(err error) error {
	if fault.Is(err, fault.InvalidArgument) {
		return usageError{err}
	}
	return err
}

// rewordCobraError puts cobra's complaint on one line, and in a user's words.
func rewordCobraError(cmd *cobra.Command, err error) error {
	text, suggestions, hasSuggestions := strings.Cut(err.Error(), "\n\nDid you mean this?")
	if hasSuggestions {
		text += "; perhaps you meant " + strings.Join(strings.Fields(suggestions), " or ")
	}
	if bad, ok := errors.AsType[*strconv.NumError](err); ok {
		advice := map[string]string{"ParseInt": "give a whole number", "ParseBool": "give true or false"}
		text = strings.TrimSuffix(text, bad.Error()) + cmp.Or(advice[bad.Func], "give a number")
	}
	return invalidUsage(fmt.Sprintf("Run %s --help for the usage.", cmd.CommandPath()), "%s", text)
}

// needsArgs accepts one argument or more. Without any, the error names what is missing, such as "a PATH".
func needsArgs(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("%s needs %s", cmd.Name(), what)
		}
		return nil
	}
}

// needsOneArg is like [needsArgs], but refuses a second argument too.
func needsOneArg(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > 1 {
			return fmt.Errorf("%s takes only %s, and got %d arguments", cmd.Name(), what, len(args))
		}
		return needsArgs(what)(cmd, args)
	}
}
