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

// A cost is what a command took, in each of the units below.
type cost map[string]float64

// These are the units of a [cost], as they appear in the names of metrics.
const (
	elapsedSeconds = "s"
	// processorSeconds includes the time of the command's workers, except on Windows.
	processorSeconds = "cpu_s"
	// peakMegabytes is the memory of the command and its workers, without mapped files. Only Linux gives it.
	peakMegabytes = "mb"
)

// costOf runs a command, and samples its memory until it ends.
func costOf(cmd *exec.Cmd) (cost, error) {
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()

	took := cost{}
	tick := time.Tick(250 * time.Millisecond)
	for {
		select {
		case <-tick:
			megabytes, _ := memory(cmd.Process.Pid, "Anonymous") // The command may just have ended.
			took[peakMegabytes] = max(took[peakMegabytes], megabytes)
		case err := <-ended:
			took[elapsedSeconds] = time.Since(start).Seconds()
			took[processorSeconds] = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
			return took, err
		}
	}
}

// medianCost returns the median of some runs in one unit.
func medianCost(runs []cost, unit string) float64 {
	var samples []float64
	for _, run := range runs {
		samples = append(samples, run[unit])
	}
	return median(samples)
}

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
