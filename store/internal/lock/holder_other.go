//go:build !linux

package lock

// lockers cannot be listed on this system.
func lockers(string) []int { return nil }
