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

var errNotInstalled = errors.New("not installed")

// pip asks for one exact wheel, whatever the user's Python is: only the C
// library in it is used. Nothing is installed and no package code runs.
func (b build) pip(dir string, report download.Report) (string, error) {
	for _, pip := range [][]string{{"pip3"}, {"pip"}, {"python3", "-m", "pip"}, {"python", "-m", "pip"}, {"py", "-m", "pip"}} {
		if _, err := exec.LookPath(pip[0]); err != nil {
			continue
		}
		wheel := fmt.Sprintf("onnxruntime-%s-cp312-cp312-%s.whl", b.version, b.wheel.target)
		return filepath.Join(dir, wheel), runManager(dir, b.wheel.size, report, append(pip,
			"download", "onnxruntime=="+b.version, "--dest", dir, "--no-deps", "--only-binary=:all:",
			"--platform", b.wheel.target, "--implementation", "cp", "--python-version", "3.12", "--abi", "cp312",
			"--retries", "1", "--quiet", "--no-input", "--disable-pip-version-check"))
	}
	return "", errNotInstalled
}

func (b build) npm(dir string, report download.Report) (string, error) {
	if _, err := exec.LookPath("npm"); err != nil {
		return "", errNotInstalled
	}
	// With a cache of its own, its progress shows and the package is not kept.
	return filepath.Join(dir, "onnxruntime-node-"+b.version+".tgz"), runManager(dir, b.node.size, report, []string{
		"npm", "pack", "onnxruntime-node@" + b.version, "--cache", filepath.Join(dir, "cache"),
		"--ignore-scripts", "--fetch-retries=0", "--no-update-notifier", "--loglevel=error",
	})
}

// runManager runs a package manager with dir as its working and temporary
// folder, where the growing download shows how far it is and whether it has
// stalled. The user's working folder could hold a stranger's .npmrc or pip.py.
func runManager(dir string, size int64, report download.Report, args []string) error {
	var output bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, &output, &output, time.Second
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "HF_TOKEN=") })
	cmd.Env = append(cmd.Env, "TMPDIR="+dir, "TEMP="+dir, "TMP="+dir)
	cmd.SysProcAttr = dieWithParent()
	runtime.LockOSThread() // "parent" means the thread that started it
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()

	var have int64
	for moved, patience := time.Now(), download.Patience(); ; {
		report(sdk.Progress{Task: downloading, Done: min(have, size), Total: size})
		select {
		case err := <-done:
			if err != nil {
				return errors.New(cmp.Or(complaint(output.String()), err.Error()))
			}
			return nil
		case <-time.After(100 * time.Millisecond):
		}
		if now := largestFile(dir); now != have {
			have, moved = now, time.Now()
		} else if have < size && time.Since(moved) > patience || time.Since(moved) > 3*patience {
			// npm goes through a finished download once more, hence the longer wait.
			_ = cmd.Process.Kill()
			return fmt.Errorf("nothing arrived for %v (%w)", patience, <-done)
		}
	}
}

// complaint picks the first error from a package manager's output.
func complaint(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	line := lines[len(lines)-1]
	if i := slices.IndexFunc(lines, func(l string) bool { return strings.HasPrefix(l, "ERROR") || strings.HasPrefix(l, "npm ") }); i >= 0 {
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
