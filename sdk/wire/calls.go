package wire

import (
	"fmt"

	"github.com/anole/anole/sdk"
)

// The names of a module's exports. Over gRPC they are capitalised.
const (
	ExportDescribe = "describe"
	ExportPrepare  = "prepare"
	ExportLoad     = "load"
	ExportChunk    = "chunk"
	ExportEmbed    = "embed"
	ExportRerank   = "rerank"
	ExportCaption  = "caption"

	ExportList      = "list"
	ExportRead      = "read"
	ExportTransform = "transform"
	ExportExpand    = "expand"
)

// Exports lists every export of the contract.
var Exports = []string{
	ExportDescribe, ExportPrepare, ExportLoad, ExportChunk, ExportEmbed, ExportRerank, ExportCaption,
	ExportList, ExportRead, ExportTransform, ExportExpand,
}

// Header is the part of a request that does not depend on its items.
type Header struct {
	Contract int          `json:"contract"`
	Plugin   string       `json:"plugin,omitempty"`
	Settings sdk.Settings `json:"settings,omitempty"`

	Kind    sdk.Kind    `json:"kind,omitempty"`    // prepare
	Goal    sdk.Goal    `json:"goal,omitempty"`    // prepare
	Purpose sdk.Purpose `json:"purpose,omitempty"` // embed
	Search  *sdk.Search `json:"search,omitempty"`  // rerank
}

type request[W any] struct {
	Header
	Items []W `json:"items,omitempty"`
}

type reply[W any] struct {
	Items []W        `json:"items,omitempty"`
	Error *sdk.Error `json:"error,omitempty"`
}

type description struct {
	Contract int `json:"contract"`
	sdk.Module
}

type status struct {
	sdk.Status
	Error *sdk.Error `json:"error,omitempty"`
}

// Batch is one export that takes a list of In and returns a list of Out.
type Batch[In, Out any] struct {
	Export string
	// Request encodes what the host sends.
	Request func(Header, []In) ([]byte, error)
	// Reply decodes what a plugin sent back for count items. The error is an
	// [*sdk.Error] if the plugin refused the call, and any other error if the
	// message is malformed. The results may alias the message.
	Reply func(message []byte, count int) ([]Out, error)

	// serve is the plugin's side: it decodes a request, calls run, and encodes the reply.
	serve func(message []byte, run func(Header, []In) ([]Out, error)) ([]byte, error)
}

// The batched exports.
var (
	Load    = batch(ExportLoad, putFile, getFile, putLoaded, getLoaded)
	Chunk   = batch(ExportChunk, putDocument, getDocument, putChunked, getChunked)
	Embed   = batch(ExportEmbed, putInput, getInput, putEmbedding, getEmbedding)
	Rerank  = batch(ExportRerank, putCandidate, getCandidate, putScore, getScore)
	Caption = batch(ExportCaption, putImage, getImage, putCaption, getCaption)

	List      = batch(ExportList, putListRequest, getListRequest, putListed, getListed)
	Read      = batch(ExportRead, putReadRequest, getReadRequest, putContent, getContent)
	Transform = batch(ExportTransform, putDocument, getDocument, putTransformed, getTransformed)
	Expand    = batch(ExportExpand, putQuery, getQuery, putExpanded, getExpanded)
)

// batch builds an export from the functions that encode (put) and decode (get) one item and one result.
func batch[In, WireIn, Out, WireOut any](export string,
	putIn func(*writer, In) WireIn, getIn func(*reader, WireIn) In,
	putOut func(*writer, Out) WireOut, getOut func(*reader, WireOut) Out,
) Batch[In, Out] {
	return Batch[In, Out]{
		Export: export,
		Request: func(h Header, items []In) ([]byte, error) {
			var w writer
			h.Contract = sdk.Contract
			return w.message(request[WireIn]{h, each(&w, items, putIn)})
		},
		Reply: func(message []byte, count int) ([]Out, error) {
			var rep reply[WireOut]
			r, err := open(message, &rep)
			switch {
			case err != nil:
				return nil, err
			case rep.Error != nil:
				return nil, rep.Error
			case len(rep.Items) != count:
				return nil, fmt.Errorf("the reply has %d items for a request of %d", len(rep.Items), count)
			}
			results := each(r, rep.Items, getOut)
			return results, r.err
		},
		serve: func(message []byte, run func(Header, []In) ([]Out, error)) ([]byte, error) {
			var req request[WireIn]
			r, err := open(message, &req)
			if err != nil {
				return nil, err
			}
			items := each(r, req.Items, getIn)
			if r.err != nil {
				return nil, r.err
			}
			results, err := run(req.Header, items)
			if err != nil {
				return nil, err
			}
			var w writer
			return w.message(reply[WireOut]{Items: each(&w, results, putOut)})
		},
	}
}

// Request encodes a request without items, for describe or prepare.
func Request(h Header) ([]byte, error) {
	h.Contract = sdk.Contract
	return new(writer).message(h)
}

// Description decodes the reply to describe. It reads the contract version
// before anything else, because the rest may have another shape.
func Description(message []byte) (sdk.Module, error) {
	var version struct {
		Contract int        `json:"contract"`
		Error    *sdk.Error `json:"error"`
	}
	_, err := open(message, &version)
	switch {
	case err != nil:
		return sdk.Module{}, err
	case version.Error != nil:
		return sdk.Module{}, version.Error
	case version.Contract == 0:
		return sdk.Module{}, fmt.Errorf(`the description has no "contract": set it to %d`, sdk.Contract)
	case version.Contract != sdk.Contract:
		remedy := "upgrade anole"
		if version.Contract < sdk.Contract {
			remedy = "rebuild the plugin with a current SDK"
		}
		return sdk.Module{}, fmt.Errorf("the plugin speaks contract %d and this anole speaks %d: %s",
			version.Contract, sdk.Contract, remedy)
	}
	var d description
	_, err = open(message, &d)
	return d.Module, err
}

// Status decodes the reply to prepare, with errors as in [Batch.Reply].
func Status(message []byte) (sdk.Status, error) {
	var s status
	if _, err := open(message, &s); err != nil {
		return sdk.Status{}, err
	}
	return s.Status, fromWire(s.Error)
}
