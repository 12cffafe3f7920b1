package ortlib

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/sdk"
)

const pollInterval = 100 * time.Millisecond

var errNotInstalled = errors.New("not installed")

// pipCommands are the ways to start pip, in order of preference.
var pipCommands = [][]string{{"pip3"}, {"pip"}, {"python3", "-m", "pip"}, {"python", "-m", "pip"}, {"py", "-m", "pip"}}

// pip asks for one exact wheel, whatever the user's Python is: only the C
// library in it is used. Nothing is installed and no package code runs.
func (b build) pip(dir string, report download.Report) (string, error) {
	for _, pip := range pipCommands {
		if _, err := exec.LookPath(pip[0]); err != nil {
			continue
		}
		wheel := fmt.Sprintf("onnxruntime-%s-cp312-cp312-%s.whl", b.version, b.wheel.target)
		command := slices.Concat(pip, []string{
			"download", "onnxruntime==" + b.version, "--dest", dir, "--no-deps", "--only-binary=:all:",
			"--platform", b.wheel.target, "--implementation", "cp", "--python-version", "3.12", "--abi", "cp312",
			"--retries", "1", "--quiet", "--no-input", "--disable-pip-version-check",
		})
		return filepath.Join(dir, wheel), runManager(dir, b.wheel.size, report, command)
	}
	return "", errNotInstalled
}

func (b build) npm(dir string, report download.Report) (string, error) {
	if _, err := exec.LookPath("npm"); err != nil {
		return "", errNotInstalled
	}
	// With its cache inside dir, npm's progress can be watched, and no second copy of the package stays behind.
	command := []string{
		"npm", "pack", "onnxruntime-node@" + b.version, "--cache", filepath.Join(dir, "cache"),
		"--ignore-scripts", "--fetch-retries=0", "--no-update-notifier", "--loglevel=error",
	}
	return filepath.Join(dir, "onnxruntime-node-"+b.version+".tgz"), runManager(dir, b.node.size, report, command)
}

// runManager runs a package manager with dir as its working and temporary
// folder, where the growing download shows how far it is and whether it has
// stalled. The user's working folder could hold a stranger's .npmrc or pip.py.
func runManager(dir string, size int64, report download.Report, args []string) error {
	var output bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	cmd.Stdout = &output
	cmd.Stderr = &output
	cmd.WaitDelay = time.Second
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "HF_TOKEN=") })
	cmd.Env = append(cmd.Env, "TMPDIR="+dir, "TEMP="+dir, "TMP="+dir)
	cmd.SysProcAttr = dieWithParent()
	// To Linux, the parent is the thread that started the child, so that thread must live on.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()

	var have int64
	lastGrowth := time.Now()
	stallTimeout := download.StallTimeout()
	for {
		report(sdk.Progress{Task: downloading, Done: min(have, size), Total: size})
		select {
		case err := <-done:
			if err != nil {
				return errors.New(cmp.Or(firstError(output.String()), err.Error()))
			}
			return nil
		case <-time.After(pollInterval):
		}
		arrived := largestFile(dir)
		if arrived != have {
			have = arrived
			lastGrowth = time.Now()
		}
		allowed := stallTimeout
		if have >= size {
			// npm goes through a finished download once more.
			allowed *= 3
		}
		if time.Since(lastGrowth) > allowed {
			_ = cmd.Process.Kill()
			return fmt.Errorf("nothing arrived for %v (%w)", stallTimeout, <-done)
		}
	}
}

// firstError picks the first error from a package manager's output.
func firstError(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	line := lines[len(lines)-1]
	isError := func(line string) bool { return strings.HasPrefix(line, "ERROR") || strings.HasPrefix(line, "npm ") }
	i := slices.IndexFunc(lines, isError)
	if i >= 0 {
		line = lines[i]
	}
	return fmt.Sprintf("%.200s", strings.TrimSpace(line))
}

func largestFile(dir string) (size int64) {
	// Files come and go during the walk, so errors mean nothing.
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			size = max(size, download.SizeOf(path))
		}
		return nil
	})
	return size
}
