//go:build !(amd64 || arm64) || purego

package vector

func kernels() []namedKernel { return nil }

func prefetch(*links) {}
