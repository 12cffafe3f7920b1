//go:build !wasm

package sdk

import (
	"embed"
	"io/fs"
)

// Only a package at the top of these folders can embed them. A Wasm guest never compiles this file, a new plugin's
// copy of the SDK lacks it, and the linker drops the files from any other program that does not call SourceCode.
//
//go:embed LICENSE *.go process/*.go transport/*.go wasm/*.go wire/*.go
//go:embed rust/Cargo.toml rust/src/*.rs
//go:embed python/anole_sdk/*.py python/anole_sdk/py.typed
var sourceCode embed.FS

// SourceCode returns the files of the Go, Rust and Python SDKs, which "anole plugin new" copies into a new plugin.
// Plugins have no use for it. The set of files may change from one version to the next.
func SourceCode() fs.FS { return sourceCode }
