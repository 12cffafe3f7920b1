// Package procgroup starts a process so that it and its descendants can be killed together, and so that they end with
// this process however it dies. It uses a process group on Unix, and a job object on Windows. See [Start] and
// [StartGuarded].
package procgroup
