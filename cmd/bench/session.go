package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
)

// session is a minimal MCP client on stdio, so that the time measured is the server's.
type session struct {
	*piped
	lastID int
}

// connect starts a server and completes the handshake.
func connect(cmd *exec.Cmd) (*session, error) {
	server, err := startPiped(cmd)
	if err != nil {
		return nil, err
	}
	s := &session{piped: server}
	_, err = s.request("initialize", map[string]any{
		"protocolVersion": "2025-06-18",
		"capabilities":    struct{}{},
		"clientInfo":      map[string]string{"name": "bench", "version": "1"},
	})
	if err == nil {
		_, err = io.WriteString(s.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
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
	s.lastID++
	message := map[string]any{"jsonrpc": "2.0", "id": s.lastID, "method": method, "params": params}
	if err := json.NewEncoder(s.in).Encode(message); err != nil {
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
		if json.Unmarshal(line, &reply) != nil || reply.ID != s.lastID {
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
