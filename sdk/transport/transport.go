// Package transport carries the contract's messages between the host and a
// worker process, over go-plugin and gRPC. Every method takes and returns a
// google.protobuf.BytesValue, so neither side needs generated code.
//
// Plugin authors do not need this package: sdk/process calls [Serve] for them, and the host uses [Call].
// New plugins get a copy of it, so it has to build with Go 1.24.
package transport

import (
	"context"
	"strings"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
)

const service = "anole.plugin.v1.Plugin"

// Handshake is what go-plugin checks before the first call. Its version is the
// transport's; the contract's own is in the reply to describe.
var Handshake = plugin.HandshakeConfig{
	ProtocolVersion:  1,
	MagicCookieKey:   "ANOLE_PLUGIN",
	MagicCookieValue: "1",
}

// method returns the gRPC name of an export.
func method(export string) string { return strings.ToUpper(export[:1]) + export[1:] }

// Call sends a request to one export and returns its reply, which may be up to
// maxReply bytes long. An error carries a gRPC status.
func Call(ctx context.Context, conn *grpc.ClientConn, export string, request []byte, maxReply int) ([]byte, error) {
	var reply bytesValue
	err := conn.Invoke(ctx, "/"+service+"/"+method(export), (*bytesValue)(&request), &reply,
		grpc.ForceCodecV2(newCodec()), grpc.MaxCallRecvMsgSize(maxReply))
	return reply, err
}
