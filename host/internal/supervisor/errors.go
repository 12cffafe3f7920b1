package supervisor

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/anole/anole/sdk"
)

// These bound what a plugin can put into an error, in bytes.
const (
	maxErrorLength     = 4 << 10
	maxExtensionLength = 16
)

// pluginError returns err as an [*sdk.Error] that names the plugin and has a code
// that the engine knows.
func pluginError(kind sdk.Kind, name string, err error) error {
	message := err.Error()
	if len(message) > maxErrorLength {
		message = message[:maxErrorLength] + "…"
	}
	if message == "" {
		message = "failed without saying why"
	}
	named := &sdk.Error{Code: codeOf(err), Message: fmt.Sprintf("%s %q: %s", kind, name, printable(message))}

	original, ok := errors.AsType[*sdk.Error](err)
	if !ok {
		return named
	}
	named.IncompletePages = original.IncompletePages
	extension := original.LooksLike
	if len(extension) <= maxExtensionLength && path.Ext(extension) == extension {
		named.LooksLike = printable(extension)
	}
	return named
}

func codeOf(err error) sdk.Code {
	if e, ok := errors.AsType[*sdk.Error](err); ok {
		switch e.Code {
		case sdk.Unsupported, sdk.Binary, sdk.Damaged, sdk.Encrypted, sdk.NoText, sdk.TooLarge,
			sdk.InvalidSettings, sdk.Unavailable:
			return e.Code
		}
	}
	return sdk.Failed
}

// printable removes control characters, so that text from a plugin cannot send commands to the user's terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, s)
}

// decodeError interprets an error from decoding a reply. The plugin's own error is returned as it is, and any other
// means that the reply is malformed.
func decodeError(err error) error {
	_, refused := errors.AsType[*sdk.Error](err)
	if refused || err == nil {
		return err
	}
	return malformed(err)
}
