package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
)

// bulkBytes bounds a request of several records. Small instances at AWS take no more than 10 MiB.
const bulkBytes = 8 << 20

// Bulk writes records under their ids, so that sending one twice does no harm. It does nothing after its first error.
type Bulk struct {
	Client *Client
	Index  string

	items [][]byte
	size  int
	err   error
}

// Add queues a record.
func (b *Bulk) Add(ctx context.Context, id string, record any) {
	if b.err != nil {
		return
	}
	var data []byte
	data, b.err = json.Marshal(record)
	item := fmt.Appendf(nil, "{\"index\":{\"_id\":%q}}\n%s\n", id, data)
	if b.size+len(item) > bulkBytes {
		_ = b.Flush(ctx) // The last Flush returns the error.
	}
	b.items = append(b.items, item)
	b.size += len(item)
}

// Flush returns once every copy of the index shows the records. Only the items that a node turned away are sent again.
func (b *Bulk) Flush(ctx context.Context) error {
	if b.err == nil && len(b.items) > 0 {
		b.err = b.Client.persist(ctx, func() error { return b.send(ctx) })
	}
	b.items = nil
	b.size = 0
	return b.err
}

// send makes one request, and leaves in the queue the items that failed.
func (b *Bulk) send(ctx context.Context) (failure error) {
	var reply struct {
		Items []struct {
			Index struct {
				Status int
				Error  json.RawMessage
			}
		}
	}
	path := "/" + b.Index + "/_bulk?refresh=true&filter_path=items.*.status,items.*.error"
	if err := b.Client.send(ctx, http.MethodPost, path, bytes.Join(b.items, nil), &reply); err != nil {
		return err
	}
	if len(reply.Items) != len(b.items) {
		return &Refusal{Status: http.StatusOK, Type: "not OpenSearch", Reason: "the answer leaves out some records"}
	}

	var again [][]byte
	for i, item := range reply.Items {
		if item.Index.Status < http.StatusMultipleChoices {
			continue
		}
		again = append(again, b.items[i])
		failure = refusal(item.Index.Status, item.Index.Error)
		isPermanent := b.Client.patienceWith(failure) == 0
		if isPermanent {
			break
		}
	}
	b.items = again
	return failure
}
