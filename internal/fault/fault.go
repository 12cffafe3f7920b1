// Package fault is the one error type that reaches users: a code for programs,
// and a cause and a remedy for people.
package fault

import (
	"context"
	"errors"
	"fmt"
)

// These are the codes of an [Error].
const (
	ModelMismatch       = "MODEL_MISMATCH"
	DimensionMismatch   = "DIMENSION_MISMATCH"
	ModeMismatch        = "MODE_MISMATCH"
	ModelValidation     = "MODEL_VALIDATION_ERROR"
	ModelUnavailable    = "MODEL_UNAVAILABLE"
	InvalidArgument     = "INVALID_ARGUMENT"
	NotFound            = "NOT_FOUND"
	OutsideRoots        = "OUTSIDE_ROOTS"
	NotTrusted          = "NOT_TRUSTED"
	LimitExceeded       = "LIMIT_EXCEEDED"
	PluginFailed        = "PLUGIN_FAILED"
	ServerFailed        = "SERVER_FAILED"
	DatabaseBusy        = "DATABASE_BUSY"
	DatabaseDamaged     = "DATABASE_DAMAGED"
	DatabaseVersion     = "DATABASE_VERSION"
	DatabaseReadOnly    = "DATABASE_READ_ONLY"
	DatabaseUnavailable = "DATABASE_UNAVAILABLE"
	Forbidden           = "FORBIDDEN"
	DiskFull            = "DISK_FULL"
	Cancelled           = "CANCELLED"
	Failed              = "FAILED"
)

// Error is a failure as the CLI and MCP report it.
type Error struct {
	Code       string     `json:"error"`
	Message    string     `json:"message"`
	Resolution Resolution `json:"resolution"`

	cause error
}

// Resolution says what to do about an [Error].
type Resolution struct {
	Action  string   `json:"action"`
	Options []string `json:"options"`
}

// New returns an error whose message is formatted as by [fmt.Errorf].
func New(code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{
		Code:       code,
		Message:    err.Error(),
		Resolution: Resolution{Options: []string{}},
		cause:      errors.Unwrap(err),
	}
}

// Fix adds a remedy to an error from [New]: an action in a sentence, and any options to choose from.
func Fix(e *Error, action string, options ...string) *Error {
	e.Resolution = Resolution{Action: action, Options: append([]string{}, options...)}
	return e
}

// Invalid returns an [InvalidArgument] error with its remedy.
func Invalid(action, format string, args ...any) *Error {
	return Fix(New(InvalidArgument, format, args...), action)
}

// From gives any error the shape of an [Error].
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return Fix(New(Cancelled, "stopped before the end: %w", err), "Run it again; finished work is kept.")
	}
	return Fix(New(Failed, "%w", err), "Mend the cause and try again.")
}

// Is reports whether err has the given code.
func Is(err error, code string) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.cause }

// Explain gives an error's cause and remedy as one text, for a warning.
func Explain(err error) string {
	e, ok := errors.AsType[*Error](err)
	if ok && e.Resolution.Action != "" {
		return e.Message + ". " + e.Resolution.Action
	}
	return err.Error()
}
