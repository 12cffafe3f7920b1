package onnx

import (
	"errors"

	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/plugins/onnx/internal/ort"
	"github.com/anole/anole/plugins/onnx/internal/ortlib"
)

// findRuntime offers each copy of ONNX Runtime on this machine to open, until one is accepted.
func findRuntime(open func(library string) error) error {
	err := ort.Supported()
	if err != nil {
		return err
	}
	return ortlib.Find(open)
}

// acceptWithoutLoading is an argument for [findRuntime] that only checks that a copy of the library exists.
func acceptWithoutLoading(string) error { return nil }

// checkRuntime fails if ONNX Runtime cannot work on this machine. A library that only needs downloading is no failure.
func checkRuntime() error {
	err := findRuntime(ort.Start)
	if errors.Is(err, ortlib.ErrMissing) {
		return nil
	}
	return err
}

// fetchWithRuntime fetches a model, and then ONNX Runtime if that is missing.
func fetchWithRuntime(report download.Report, fetchModel func() error) error {
	// A runtime that cannot work makes the model's download pointless.
	runtimeErr := findRuntime(ort.Start)
	needsDownload := errors.Is(runtimeErr, ortlib.ErrMissing)
	if runtimeErr != nil && !needsDownload {
		return runtimeErr
	}
	// The model goes first because, offline, its download fails soonest.
	err := fetchModel()
	if err != nil || !needsDownload {
		return err
	}
	return ortlib.Fetch(report)
}
