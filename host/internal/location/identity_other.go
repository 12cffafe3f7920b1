//go:build !linux && !darwin && !windows

package location

func folderID(string) string { return "" }
