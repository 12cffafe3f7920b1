//go:build !linux

package lock

// lockers returns nothing, because only Linux lists the processes that have a lock on a file.
func lockers(string) []int { return nil }
