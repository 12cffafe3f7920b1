//go:build !linux && !darwin

package digest

// identity adds nothing here to a file's size and modification time.
func identity(string) string { return "" }
