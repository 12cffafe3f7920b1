// Package procgroup starts a process so that it and its descendants can be killed
// together, and end with this process however it dies.
package procgroup
