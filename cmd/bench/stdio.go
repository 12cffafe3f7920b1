package main

import (
	"bufio"
	"encoding/json"
	"errors"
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

// session is the least of an MCP client, so that the time measured is the server's.
type session struct {
	cmd  *exec.Cmd
	in   io.WriteCloser
	out  *bufio.Reader
	last int
}

// connect starts a server and completes the handshake.
func connect(cmd *exec.Cmd) (*session, error) {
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
	s := &session{cmd: cmd, in: in, out: bufio.NewReaderSize(out, 1<<16)}
	_, err = s.request("initialize", map[string]any{
		"protocolVersion": "2025-06-18", "capabilities": struct{}{}, "clientInfo": map[string]string{"name": "bench", "version": "1"},
	})
	if err == nil {
		_, err = io.WriteString(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

type toolResult struct {
	Content []struct{ Text string }
	IsError bool
	Tools   json.RawMessage
}

func (s *session) request(method string, params any) (*toolResult, error) {
	s.last++
	if err := json.NewEncoder(s.in).Encode(map[string]any{"jsonrpc": "2.0", "id": s.last, "method": method, "params": params}); err != nil {
		return nil, err
	}
	for {
		line, err := s.out.ReadBytes('\n')
		if err != nil {
			return nil, fmt.Errorf("%s: the server ended (--verbose shows its log): %w", method, err)
		}
		var reply struct {
			ID     int
			Result toolResult
			Error  *struct{ Message string }
		}
		// Some servers log on stdout.
		if json.Unmarshal(line, &reply) != nil || reply.ID != s.last {
			continue
		}
		if reply.Error != nil {
			return nil, errors.New(reply.Error.Message)
		}
		return &reply.Result, nil
	}
}

// call returns a tool's text.
func (s *session) call(tool string, args map[string]any) (string, error) {
	result, err := s.request("tools/call", map[string]any{"name": tool, "arguments": args})
	if err != nil {
		return "", fmt.Errorf("%s: %w", tool, err)
	}
	if len(result.Content) == 0 || result.IsError {
		return "", fmt.Errorf("%s failed: %v", tool, result.Content)
	}
	return result.Content[0].Text, nil
}

func (s *session) close() {
	_ = s.in.Close()
	kill := time.AfterFunc(2*time.Second, func() { _ = s.cmd.Process.Kill() })
	defer kill.Stop()
	_ = s.cmd.Wait() // a server that had to be killed was measured all the same
}

// memory sums a field of smaps_rollup, such as Rss, over a process and all below it.
func memory(pid int, field string) (megabytes float64, err error) {
	rollup, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	if err != nil {
		return 0, fmt.Errorf("memory is measured only on Linux: %w", err)
	}
	if match := regexp.MustCompile(`(?m)^` + field + `: +(\d+) kB`).FindSubmatch(rollup); match != nil {
		kilobytes, _ := strconv.Atoi(string(match[1]))
		megabytes = float64(kilobytes) / 1024
	}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			pid, _ := strconv.Atoi(child)
			below, _ := memory(pid, field) // a child may end meanwhile
			megabytes += below
		}
	}
	return megabytes, nil
}
