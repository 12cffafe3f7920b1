package rpc

import (
	"io"
	"strings"
	"sync/atomic"
	"testing"
)

func TestAnOversizedRequestIsRefusedAndTheNextIsRead(t *testing.T) {
	params := `"params":{"id":9,"text":"` + strings.Repeat("x", maxMessage) + `","more":{"id":8}}`
	var out strings.Builder
	lines := `{"jsonrpc":"2.0","id":7,` + params + "}\n{" + params + `,"id":"b-2"}` + "\n{}\n"
	passed, err := io.ReadAll(newInput(strings.NewReader(lines), &out, new(atomic.Int32), nil))
	refusals := strings.Split(out.String(), "\n")
	if err != nil || string(passed) != "{}\n" || len(refusals) != 3 {
		t.Fatalf("passed %.50q, %v, answered %q", passed, err, refusals)
	}
	if !strings.Contains(refusals[0], `"id":7,`) || !strings.Contains(refusals[1], `"id":"b-2",`) {
		t.Errorf("the refusals lack the ids of their requests: %q", refusals)
	}
}
