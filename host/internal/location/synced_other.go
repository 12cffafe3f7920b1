//go:build !windows

package location

func registeredRoots() []string { return nil }
