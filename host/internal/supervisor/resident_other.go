//go:build !linux

package supervisor

// resident is not measured on this system.
func (*child) resident() int64 { return 0 }
