package main

import (
	"bytes"
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/anole/anole/internal/testenv"
)

// TestGuideCommandsPrintWhatItShows runs each section of docs/guide.md in a copy of the samples.
func TestGuideCommandsPrintWhatItShows(t *testing.T) {
	t.Parallel()
	guide, err := os.ReadFile("../../docs/guide.md")
	must(t, err)
	tasks, _, found := strings.Cut(string(guide), "\n## Terms\n")
	if !found {
		t.Fatal("the guide no longer ends with its terms")
	}

	for _, section := range strings.Split(tasks, "\n\n## ")[1:] {
		title, _, _ := strings.Cut(section, "\n")
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			if strings.Contains(section, "$ anole plugin build") {
				testenv.OnlyInCI(t, compilesAPlugin)
			}
			newManualReader(t).follow(section)
		})
	}
}

// A manualReader follows a page of the manual as a user would, at the top of a clone.
type manualReader struct {
	t   *testing.T
	dir string
	env []string
	// hasModel reports whether the default embedding model is on this machine. The reader never downloads it.
	hasModel bool
}

func newManualReader(t *testing.T) *manualReader {
	needProgram(t, "sh")
	r := &manualReader{t: t, dir: testenv.Folder(t, nil)}
	r.env = append(os.Environ(),
		"PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"),
		"HF_HUB_OFFLINE=1", "ANOLE_DB=", "NO_PROXY=127.0.0.1")

	for _, name := range []string{"docs", "office", "shop", "site", "plugins/subtitles/testdata"} {
		samples := os.DirFS(filepath.Join("../../examples", name))
		must(t, os.CopyFS(filepath.Join(r.dir, "examples", name), samples))
	}
	r.hasModel = r.shell("anole models pull").Run() == nil
	return r
}

func needProgram(t *testing.T, name string) {
	if _, err := exec.LookPath(name); err != nil {
		testenv.Lacks(t, "%s is not installed", name)
	}
}

func (r *manualReader) shell(line string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = r.dir
	cmd.Env = r.env
	return cmd
}

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	// manualPort matches the ports on which the manual starts its servers.
	manualPort = regexp.MustCompile(`\b80[08]0\b`)
)

// follow runs the commands of the "console" blocks in some Markdown. It saves each "go" block under the name in its
// first line, and starts the server of each "json" block.
func (r *manualReader) follow(markdown string) {
	port := freePort(r.t)
	markdown = manualPort.ReplaceAllString(markdown, port)

	commands := 0
	for _, block := range fencedBlock.FindAllStringSubmatch(markdown, -1) {
		language, text := block[1], block[2]
		switch language {
		case "json":
			r.checkClientConfiguration(text)
		case "go":
			name, _, _ := strings.Cut(strings.TrimPrefix(text, "// "), "\n")
			testenv.Write(r.t, filepath.Join(r.dir, name), text)
		case "console":
			for _, step := range strings.Split("\n"+text, "\n$ ")[1:] {
				line, shown, _ := strings.Cut(step, "\n")
				if server, inBackground := strings.CutSuffix(line, " &"); inBackground {
					r.startServer(server, port)
				} else {
					r.run(line, shown)
				}
				commands++
			}
		}
	}
	if commands == 0 {
		r.t.Error("there is no command to run")
	}
}

// run runs a command, and compares its standard output with what the manual shows.
func (r *manualReader) run(line, shown string) {
	if program := strings.Fields(line)[0]; program != "anole" {
		needProgram(r.t, program)
	}
	var stderr bytes.Buffer
	cmd := r.shell(line)
	cmd.Stderr = &stderr
	printed, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s%s", line, err, printed, &stderr)
	}

	// Keywords alone find the same best hit for each of the manual's queries, but other hits after it.
	if !r.hasModel && strings.HasPrefix(line, "anole search") {
		bestHit, _, _ := strings.Cut(shown, "\n")
		shown = bestHit + "\n..."
	}
	if !outputPattern(r.mask(shown)).MatchString(r.mask(string(printed))) {
		r.t.Errorf("$ %s\nThe manual shows:\n%s\nThe command printed:\n%s", line, shown, printed)
	}
}

var (
	// variableOutput matches a score, whose last digit depends on the processor, with any date after it, which may be
	// that of the checkout. It also matches the time that an ingest took.
	variableOutput = regexp.MustCompile(`  [01]\.\d\d(  \d{4}-\d\d-\d\d)?|, in [\d.ms]+`)
	embeddedCount  = regexp.MustCompile(`\d+ embedded`)
)

// mask removes from an output what differs between machines, and ends it with one newline.
func (r *manualReader) mask(output string) string {
	output = variableOutput.ReplaceAllString(output, "")
	if !r.hasModel {
		output = embeddedCount.ReplaceAllString(output, "")
	}
	return strings.TrimRight(output, "\n") + "\n"
}

// outputPattern matches exactly the lines that are shown, where "..." stands for any number of lines.
func outputPattern(shown string) *regexp.Regexp {
	var pattern strings.Builder
	for line := range strings.Lines(shown) {
		if line == "...\n" {
			pattern.WriteString(`(.*\n)*`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(line))
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`)
}

// startServer starts a command that runs until the test ends, and waits until it listens on a port.
func (r *manualReader) startServer(line, port string) {
	if !strings.Contains(line, "anole ") {
		needProgram(r.t, strings.Fields(line)[0])
	}
	// The shell and env each give way to the next program, so the process that is killed is the server itself.
	cmd := r.shell("exec env " + line)
	cmd.Stderr = r.t.Output()
	must(r.t, cmd.Start())
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	r.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-exited
	})

	for {
		if connection, err := net.Dial("tcp", "127.0.0.1:"+port); err == nil {
			must(r.t, connection.Close())
			return
		}
		select {
		case <-exited:
			r.t.Fatalf("%s ended before it listened", line)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	_, port, err := net.SplitHostPort(listener.Addr().String())
	must(t, err)
	must(t, listener.Close())
	return port
}

// checkClientConfiguration starts the server "notes" of an MCP client's configuration, and searches ~/notes with it.
func (r *manualReader) checkClientConfiguration(text string) {
	var configuration struct {
		MCPServers map[string]struct{ Args []string }
	}
	must(r.t, json.Unmarshal([]byte(text), &configuration))
	home := testenv.Folder(r.t, map[string]string{"notes/trees.md": "The oak is by the gate."})
	cache, err := os.UserCacheDir()
	must(r.t, err)

	// Desktop clients start their servers in the root folder, and without a shell to expand "~".
	cmd := exec.Command(binary, configuration.MCPServers["notes"].Args...)
	cmd.Dir = "/"
	cmd.Env = append(cmd.Environ(), "HF_HUB_OFFLINE=1", "ANOLE_DB=", "HOME="+home, "XDG_CACHE_HOME="+cache)
	reply := attach(r.t, cmd).search("oak")
	if len(reply.Results) != 1 {
		r.t.Errorf("the server of %s answered %+v", text, reply)
	}
}
