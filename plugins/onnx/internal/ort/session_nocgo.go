//go:build !cgo

package ort

import (
	"errors"

	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
)

var errNoCgo = errors.New("it needs ONNX Runtime, and this anole was built without cgo; " +
	"use a text model that has safetensors, in int8, or install a C compiler and build again with CGO_ENABLED=1")

// Supported says why this build cannot run graphs.
func Supported() error { return errNoCgo }

// Start fails without cgo.
func Start(string) error { return errNoCgo }

// Session cannot be had without cgo.
type Session struct{}

// Open fails without cgo.
func Open(string, []onnxfile.Port, string, Optimization) (*Session, error) { return nil, errNoCgo }

// Run fails without cgo.
func (*Session) Run(Inputs) (Tensor, error) { return Tensor{}, errNoCgo }

// Close fails without cgo.
func (*Session) Close() error { return errNoCgo }
