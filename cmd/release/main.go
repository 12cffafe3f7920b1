// Command release builds anole's archives, Debian packages and checksums. Run it at the top of a clone.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const allTargets = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

var versionPattern = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.]+)?$`)

// release is one run of this command.
type release struct {
	version string
	// out is the folder for the results, and work a temporary one.
	out, work string
	// date is the commit's, so that one commit always gives the same archives.
	date time.Time
}

// A file is a member of a package, or a finished package.
type file struct {
	name string
	data []byte
	mode os.FileMode
}

func main() {
	log.SetFlags(0)
	var r release
	flag.StringVar(&r.version, "version", "0.1.0", "the version, without a v")
	flag.StringVar(&r.out, "out", "dist", "the folder to write to")
	targets := flag.String("targets", allTargets, "the platforms")
	noCgo := flag.Bool("no-cgo", false, "build without cgo, and so without zig and the models that need ONNX Runtime")
	onlyNotices := flag.Bool("notices", false, "only print the third-party notices for this platform")
	flag.Parse()

	var err error
	if *onlyNotices {
		err = printNotices()
	} else {
		err = r.run(strings.Split(*targets, ","), *noCgo)
	}
	if err != nil {
		log.Fatal("release: ", err)
	}
}

func printNotices() error {
	text, err := notices(target{os: runtime.GOOS, arch: runtime.GOARCH, compiler: "cc"})
	fmt.Print(string(text.data))
	return err
}

func (r *release) run(targets []string, noCgo bool) (err error) {
	if !versionPattern.MatchString(r.version) {
		return fmt.Errorf("%q is not a version such as 1.2.0 or 1.2.0-rc.1", r.version)
	}
	r.date = commitDate()
	r.work, err = os.MkdirTemp("", "anole-release-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(r.work)) }()
	common, err := commonFiles()
	if err != nil {
		return err
	}

	var sums []byte
	for _, name := range targets {
		t, err := parseTarget(name, noCgo)
		if err != nil {
			return err
		}
		log.Println("building", name)
		packages, err := r.packages(t, common)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		for _, p := range packages {
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(p.data), p.name)
		}
		if err := write(r.out, packages); err != nil {
			return err
		}
	}
	fmt.Print(string(sums))
	return write(r.out, []file{{"SHA256SUMS", sums, 0o644}})
}

// commitDate returns the time of the last commit. If git cannot tell, it is the earliest time that ZIP can store.
func commitDate() time.Time {
	earliest := time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)
	stamp, _ := output(nil, "git", "log", "-1", "--format=%ct")
	seconds, _ := strconv.ParseInt(strings.TrimSpace(string(stamp)), 10, 64)
	return time.Unix(max(seconds, earliest.Unix()), 0).UTC()
}

// packages builds a target's archive and, for Linux, its Debian package.
func (r *release) packages(t target, common []file) ([]file, error) {
	binary, err := r.build(t)
	if err != nil {
		return nil, err
	}
	notices, err := notices(t)
	if err != nil {
		return nil, err
	}
	files := append([]file{binary, notices}, common...)
	archive, err := r.archive(t, files)
	if err != nil || t.os != "linux" {
		return []file{archive}, err
	}
	deb, err := r.debian(t, files)
	return []file{archive, deb}, err
}

// commonFiles are the same on every platform.
func commonFiles() (files []file, _ error) {
	listed, err := output(nil, "git", "ls-files", "-z",
		"LICENSE", "README.md", "CHANGELOG.md", "docs",
		"examples/docs", "examples/shop", "examples/office", "examples/site")
	if err != nil {
		return nil, err
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(string(listed), "\x00"), "\x00") {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, fmt.Errorf("%w; run this at the top of a clone", err)
		}
		files = append(files, file{name, data, 0o644})
	}

	for _, completion := range []struct{ shell, name string }{
		{"bash", "anole.bash"}, {"zsh", "_anole"}, {"fish", "anole.fish"}, {"powershell", "anole.ps1"},
	} {
		script, err := output(nil, "go", "run", "./cmd/anole", "completion", completion.shell)
		if err != nil {
			return nil, err
		}
		files = append(files, file{"completions/" + completion.name, script, 0o644})
	}
	return files, nil
}

func write(dir string, files []file) error {
	for _, f := range files {
		path := filepath.Join(dir, f.name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, f.data, f.mode); err != nil {
			return err
		}
	}
	return nil
}

// output runs a program with some more environment variables, and returns what it prints.
func output(env []string, program string, args ...string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s %s: %w\n%s", program, args[0], err, exit.Stderr)
	}
	return out, err
}
