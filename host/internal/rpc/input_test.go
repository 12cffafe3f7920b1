package rpc

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAnOversizedRequestIsRefusedAndTheNextIsRead(t *testing.T) {
	params := `"params":{"id":9,"text":"` + strings.Repeat("x", maxMessage) + `","more":{"id":8}}`
	var out strings.Builder
	lines := `{"jsonrpc":"2.0","id":7,` + params + "}\n{" + params + `,"id":"b-2"}` + "\n{}\n"
	passed, err := io.ReadAll(newInput(strings.NewReader(lines), &out, new(Server), nil))
	refusals := strings.Split(out.String(), "\n")
	if err != nil || string(passed) != "{}\n" || len(refusals) != 3 {
		t.Fatalf("passed %.50q, %v, answered %q", passed, err, refusals)
	}
	if !strings.Contains(refusals[0], `"id":7,`) || !strings.Contains(refusals[1], `"id":"b-2",`) {
		t.Errorf("the refusals lack the ids of their requests: %q", refusals)
	}
}

func TestTheInputDoesNotEndBeforeAQueuedCallHasStarted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := new(Server)
		// On a busy machine, a worker takes up the call only after a while.
		time.AfterFunc(300*time.Millisecond, func() { server.started.Add(1) })
		request := strings.NewReader(`{"id":1,"method":"tools/call"}` + "\n")
		_, err := io.ReadAll(newInput(request, io.Discard, server, nil))
		if err != nil || server.started.Load() == 0 {
			t.Errorf("the input has ended before the call started: %v", err)
		}
	})
}
