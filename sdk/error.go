package sdk

import "fmt"

// Code says why a plugin refused an input or a call. The host counts files by
// it and treats a code that it does not know as [Failed].
type Code string

// The codes that the host understands.
const (
	Failed          Code = "failed"           // anything else; the host tries again on the next run
	Unsupported     Code = "unsupported"      // a format, encoding or variant that the plugin cannot read
	Binary          Code = "binary"           // not text, whatever the file is called
	Damaged         Code = "damaged"          // the right format, but broken
	Encrypted       Code = "encrypted"        // needs a password
	NoText          Code = "no_text"          // has content but no text, such as a scan
	TooLarge        Code = "too_large"        // over one of the plugin's limits
	InvalidSettings Code = "invalid_settings" // no input can succeed until the settings change
	Unavailable     Code = "unavailable"      // a model, runtime or server cannot be had just now
)

// LegacyText is the value of [Error.LooksLike] for text that is not Unicode. The host then converts the file to UTF-8,
// with the loader for this extension, and gives the result to the first loader again.
const LegacyText = ".legacy-text"

// Error is a failure with a code. Any other error counts as [Failed].
type Error struct {
	Code Code `json:"code"`
	// Message gives the cause and, where there is one, the remedy. The host
	// adds the names of the plugin and the file.
	Message string `json:"message"`
	// LooksLike is for a loader that was given a misnamed file: the extension, such
	// as ".pdf", that its content suggests. The host then tries that extension's loader.
	LooksLike string `json:"looks_like,omitempty"`
	// IncompletePages counts the unread pages of a file that gave no document at all. See [Loader.Fallback].
	IncompletePages int `json:"incomplete_pages,omitempty"`
}

// Errorf returns an [*Error] with a formatted message.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }
