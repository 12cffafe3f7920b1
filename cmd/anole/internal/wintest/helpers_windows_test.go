package wintest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

var must = testenv.Must

// A user has a folder to work in, and settings of their own.
type user struct {
	*testing.T
	binary, dir string
}

func newUser(t *testing.T, files map[string]string) user {
	binary := os.Getenv("ANOLE_TEST_BINARY")
	if binary == "" {
		testenv.Lacks(t, "ANOLE_TEST_BINARY does not name anole.exe")
	}
	binary, err := filepath.Abs(binary)
	must(t, err)
	t.Setenv("XDG_CONFIG_HOME", tempDir(t))
	t.Setenv("XDG_DATA_HOME", tempDir(t))
	u := user{t, binary, tempDir(t)}
	for name, text := range files {
		u.write(name, text)
	}
	return u
}

// tempDir stands in for t.TempDir, because Wine 8 lacks a call that [os.RemoveAll] needs.
func tempDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "anole-test-")
	must(t, err)
	t.Cleanup(func() {
		var paths []string
		must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			paths = append(paths, path)
			return err
		}))
		for _, path := range slices.Backward(paths) {
			testenv.Eventually(t, "no process has "+path+" open", func() bool { return os.Remove(path) == nil })
		}
	})
	resolved, err := filepath.EvalSymlinks(dir)
	must(t, err)
	return resolved
}

func (u user) path(name string) string { return filepath.Join(u.dir, name) }

func (u user) write(name, text string) { testenv.Write(u, u.path(name), text) }

func (u user) rename(from, to string) {
	u.Helper()
	must(u, os.Rename(u.path(from), u.path(to)))
}

func (u user) command(args ...string) *exec.Cmd {
	cmd := exec.Command(u.binary, args...)
	cmd.Dir = u.dir
	return cmd
}

// run returns what a command prints. It must succeed.
func (u user) run(args ...string) []byte {
	u.Helper()
	cmd := u.command(args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		u.Fatalf("anole %q: %v\n%s%s", args, err, out, &stderr)
	}
	return out
}

func (u user) ingest(args ...string) {
	u.Helper()
	u.run(slices.Concat([]string{"ingest", "--embedder", "hash"}, args)...)
}

// finds checks which sources have some words.
func (u user) finds(words string, want ...string) {
	u.Helper()
	var reply struct {
		Results []struct{ Document struct{ Source string } }
	}
	must(u, json.Unmarshal(u.run("search", words, "--search-mode", "fulltext", "--json"), &reply))
	var got []string
	for _, result := range reply.Results {
		got = append(got, result.Document.Source)
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		u.Errorf("%q is found in %q, want %q", words, got, want)
	}
}

// isOnDisk reports whether any file of the database has a word.
func (u user) isOnDisk(word string) bool { return testenv.IsOnDisk(u, u.path(".anole"), word) }

// A client talks MCP to a server on its standard streams.
type client struct {
	*testing.T
	requests io.Writer
	replies  *bufio.Reader
}

type object = map[string]any

// connect starts a server, which must exit by itself once the test has closed its input.
func connect(t *testing.T, cmd *exec.Cmd) client {
	requests, err := cmd.StdinPipe()
	must(t, err)
	replies, err := cmd.StdoutPipe()
	must(t, err)
	cmd.Stderr = t.Output()
	must(t, cmd.Start())
	t.Cleanup(func() {
		must(t, requests.Close())
		must(t, cmd.Wait())
	})
	c := client{t, requests, bufio.NewReader(replies)}
	c.ask("initialize", object{"protocolVersion": "2025-06-18", "clientInfo": object{"name": "test", "version": "1"}})
	return c
}

// ask returns the reply to a request, as JSON.
func (c client) ask(method string, params object) string {
	must(c, json.NewEncoder(c.requests).Encode(object{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
	for {
		line, err := c.replies.ReadString('\n')
		must(c, err)
		var message struct{ ID int }
		must(c, json.Unmarshal([]byte(line), &message))
		if message.ID == 1 {
			return line
		}
	}
}

func (c client) call(tool string, arguments object) string {
	return c.ask("tools/call", object{"name": tool, "arguments": arguments})
}

func (c client) search(word string) string {
	reply := c.call("search", object{"query": word, "search_mode": "fulltext"})
	if strings.Contains(reply, `"isError":true`) {
		c.Fatalf("the search failed: %s", reply)
	}
	return reply
}

func (c client) comesToFind(word, source string) {
	c.Helper()
	testenv.Eventually(c, word+" is found in "+source, func() bool { return strings.Contains(c.search(word), source) })
}
