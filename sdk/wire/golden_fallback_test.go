package wire_test

import (
	"testing"

	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

func TestGoldenFallback(t *testing.T) {
	m := sdk.Module{Name: "scans", Version: "1", Loaders: []sdk.Loader{
		{Info: sdk.Info{Name: "typed"}, Match: []string{"*.fax"}, Fallback: "scanned"},
		{Info: sdk.Info{Name: "scanned"}},
	}}
	// call checks a request and its reply against their files, and returns the reply.
	call := func(export string, request []byte, err error) []byte {
		same(t, "the error of the request", err, nil)
		request = golden(t, export+"-scans.request", request)
		return golden(t, export+"-scans.reply", wire.Serve(&m, export, request))
	}

	request, err := wire.Request(wire.Header{})
	description, err := wire.Description(call(wire.ExportDescribe, request, err))
	same(t, "the description", []any{description, err}, []any{m, nil})

	ready := sdk.Status{Abilities: []string{"deu", "eng"}}
	m.Loaders[1].Prepare = func(sdk.Settings, sdk.Goal) (sdk.Status, error) { return ready, nil }
	request, err = wire.Request(wire.Header{Plugin: "scanned", Kind: sdk.KindLoader, Goal: sdk.Inspect})
	status, err := wire.Status(call(wire.ExportPrepare, request, err))
	same(t, "the status", []any{status, err}, []any{ready, nil})

	partly := wire.Loaded{Documents: []sdk.Document{{Text: "Typed", IncompletePages: 1}}}
	unread := wire.Loaded{Err: &sdk.Error{Code: sdk.NoText, Message: "it is a scan", IncompletePages: 3}}
	m.Loaders[0].Load = func(_ sdk.Settings, file sdk.File) ([]sdk.Document, error) {
		if len(file.Data) == 0 {
			return nil, unread.Err
		}
		return partly.Documents, nil
	}
	files := []sdk.File{{Name: "partly.fax", Data: []byte("Typed")}, {Name: "unread.fax"}}
	request, err = wire.Load.Request(wire.Header{Plugin: "typed"}, files)
	results, err := wire.Load.Reply(call(wire.ExportLoad, request, err), len(files))
	same(t, "the results", []any{results, err}, []any{[]wire.Loaded{partly, unread}, nil})
}
