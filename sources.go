// Package anole holds the sources that a new plugin needs. The engine is in
// package host, and the plugin contract in package sdk.
package anole

import (
	"embed"
	"io/fs"
)

// Only a package above them all can embed these folders.
//
//go:embed LICENSE sdk/*.go sdk/wasm/*.go sdk/wire/*.go sdk/rust/Cargo.toml sdk/rust/src/*.rs
//go:embed sdk/process/*.go sdk/transport/*.go
//go:embed sdk/python/anole_sdk/*.py sdk/python/anole_sdk/py.typed
var sources embed.FS

// SDKSources returns the files of the Go, Rust and Python SDKs, under their paths in
// this module. Which files there are may change from one version to the next.
func SDKSources() fs.FS { return sources }
