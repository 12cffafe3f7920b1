package rpc

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"golang.org/x/sync/errgroup"
)

// Protocol 2025-03-26 requires a server to accept JSON-RPC batches. The library does not, so this file adds them.

const (
	// maxBatch bounds the messages of a batch, whose responses are all held until the last is there.
	maxBatch = 100
	// batchWorkers is how many of them run at once.
	batchWorkers = 8
)

// isBatch reports whether a message is a JSON array. One that is malformed gets the library's parse error.
func isBatch(message []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(message, " \t\r\n"), []byte("[")) && json.Valid(message)
}

// answerBatch returns the responses in the order of their requests, or nil if there are none.
// The function handle returns nil for a notification.
func answerBatch(batch []byte, handle func(message []byte) json.RawMessage) []byte {
	var messages []json.RawMessage
	err := json.Unmarshal(batch, &messages)
	if err != nil || len(messages) == 0 || len(messages) > maxBatch {
		return invalidRequest(nil, fmt.Sprintf("a batch must have from 1 to %d messages", maxBatch))
	}
	responses := make([]json.RawMessage, len(messages))
	var workers errgroup.Group
	workers.SetLimit(batchWorkers)
	for i, message := range messages {
		responses[i] = refusalInBatch(message)
		if responses[i] != nil {
			continue
		}
		workers.Go(func() error {
			responses[i] = handle(message)
			return nil
		})
	}
	_ = workers.Wait() // A failure is a response like any other.
	responses = slices.DeleteFunc(responses, func(response json.RawMessage) bool { return len(response) == 0 })
	if len(responses) == 0 {
		return nil
	}
	return Encode(responses)
}

// refusalInBatch returns the response to a message that a batch cannot hold, and nil for any other.
func refusalInBatch(message json.RawMessage) json.RawMessage {
	var head struct {
		ID, Result, Error json.RawMessage
		Method            mcp.MCPMethod
	}
	err := json.Unmarshal(message, &head)
	if err != nil || head.Method == "" && head.Result == nil && head.Error == nil {
		return invalidRequest(nil, "this part of the batch is not a JSON-RPC message")
	}
	// The protocol forbids initialize in a batch, and a subscription never ends, so the batch would not either.
	if head.Method == mcp.MethodInitialize || head.Method == mcp.MethodSubscriptionsListen {
		return invalidRequest(head.ID, fmt.Sprintf("send %s on its own, and not in a batch", head.Method))
	}
	return nil
}

func invalidRequest(id json.RawMessage, why string) json.RawMessage {
	details := mcp.JSONRPCErrorDetails{Code: mcp.INVALID_REQUEST, Message: why}
	return Encode(map[string]any{"jsonrpc": mcp.JSONRPC_VERSION, "id": id, "error": details})
}

// stdioBatches answers batches beside the other requests of a session, so that they can still be cancelled.
type stdioBatches struct {
	server *Server
	out    io.Writer
	// session is the library's context for the client. It is set before the first message is read.
	session context.Context
	running sync.WaitGroup
}

func (b *stdioBatches) start(batch []byte) {
	// Each batch holds memory until it is answered, so a client that floods the server is told to wait.
	if b.server.calls.Add(1) > 2*toolWorkers {
		b.server.calls.Add(-1)
		b.write(invalidRequest(nil, "too many requests are running; send the batch again when some have ended"))
		return
	}
	b.running.Go(func() {
		defer b.server.calls.Add(-1)
		b.write(answerBatch(batch, b.handle))
	})
}

func (b *stdioBatches) handle(message []byte) json.RawMessage {
	response := b.server.HandleMessage(b.session, message)
	if response == nil {
		return nil
	}
	return Encode(response)
}

func (b *stdioBatches) write(answer []byte) {
	if answer != nil {
		_, _ = b.out.Write(append(answer, '\n')) // A client that has left needs no answer.
	}
}

// withBatches gives each message of a batch to the transport as a request of its own, which checks its session.
func withBatches(transport http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // The listener has read it whole.
		if r.Method != http.MethodPost || !isBatch(body) {
			transport.ServeHTTP(w, withBody(r, body))
			return
		}
		// The messages share their headers. If the transport rejects one, as it does for an ended session, that
		// rejection is the response to the whole batch.
		var refusal *recording
		var once sync.Once
		answer := answerBatch(body, func(message []byte) json.RawMessage {
			response := &recording{header: http.Header{}, status: http.StatusOK}
			transport.ServeHTTP(response, withBody(r, message))
			if response.status >= http.StatusBadRequest && !json.Valid(response.Bytes()) {
				once.Do(func() { refusal = response })
				return nil
			}
			return response.Bytes()
		})
		switch {
		case refusal != nil:
			maps.Copy(w.Header(), refusal.header)
			w.WriteHeader(refusal.status)
			_, _ = refusal.WriteTo(w)
		case answer == nil:
			w.WriteHeader(http.StatusAccepted)
		default:
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(answer)
		}
	}
}

func withBody(r *http.Request, body []byte) *http.Request {
	clone := *r
	clone.Body = io.NopCloser(bytes.NewReader(body))
	clone.ContentLength = int64(len(body))
	return &clone
}

// recording keeps a response. It cannot be flushed, so the transport answers in plain JSON and starts no stream.
type recording struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recording) Header() http.Header { return r.header }

func (r *recording) WriteHeader(status int) { r.status = status }
