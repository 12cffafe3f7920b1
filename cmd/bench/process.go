package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// memory sums a field of smaps_rollup, such as Rss, over a process and its descendants.
func memory(pid int, field string) (megabytes float64, err error) {
	rollup, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	if err != nil {
		return 0, fmt.Errorf("memory is measured only on Linux: %w", err)
	}
	match := regexp.MustCompile(`(?m)^` + field + `: +(\d+) kB`).FindSubmatch(rollup)
	if match != nil {
		kilobytes, _ := strconv.Atoi(string(match[1]))
		megabytes = float64(kilobytes) / 1024
	}
	for _, child := range children(pid) {
		ofChild, _ := memory(child, field) // A child may end meanwhile.
		megabytes += ofChild
	}
	return megabytes, nil
}

// processorTime sums what the threads of a process and its descendants have used. It is zero except on Linux.
func processorTime(pid int) (total time.Duration) {
	for _, counters := range readThreadFiles(pid, "schedstat") {
		first, _, _ := strings.Cut(counters, " ")
		nanoseconds, _ := strconv.ParseInt(first, 10, 64)
		total += time.Duration(nanoseconds)
	}
	for _, child := range children(pid) {
		total += processorTime(child)
	}
	return total
}

func children(pid int) (pids []int) {
	for _, list := range readThreadFiles(pid, "children") {
		for field := range strings.FieldsSeq(list) {
			child, _ := strconv.Atoi(field)
			pids = append(pids, child)
		}
	}
	return pids
}

// readThreadFiles returns the contents of a file that /proc has for each thread of a process.
func readThreadFiles(pid int, name string) (contents []string) {
	paths, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/%s", pid, name))
	for _, path := range paths {
		data, _ := os.ReadFile(path) // A thread may end meanwhile, and then adds nothing.
		contents = append(contents, string(data))
	}
	return contents
}

// A piped process takes requests on its standard input, and answers on its standard output.
type piped struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func startPiped(cmd *exec.Cmd) (*piped, error) {
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &piped{cmd: cmd, in: in, out: bufio.NewReaderSize(out, 64<<10)}, nil
}

// close ends the process by closing its input. It kills one that has not exited two seconds later.
func (p *piped) close() {
	_ = p.in.Close()
	kill := time.AfterFunc(2*time.Second, func() { _ = p.cmd.Process.Kill() })
	defer kill.Stop()
	_ = p.cmd.Wait() // A process that had to be killed was measured all the same.
}
