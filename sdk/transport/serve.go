package transport

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
)

// Window is the flow-control window of both sides. A fixed one spares every
// call the pings with which gRPC would estimate the bandwidth.
const Window = 4 << 20

// largeCall is the size, of request and reply together, above which the memory of a call is returned to the system.
const largeCall = 8 << 20

// Handler answers one call. An error should carry a gRPC status.
type Handler func(export string, request []byte) ([]byte, error)

// Serve makes this process a worker that offers the given exports. It exits
// when the host closes its standard input, and never returns.
func Serve(exports []string, handle Handler) {
	if os.Getenv(Handshake.MagicCookieKey) != Handshake.MagicCookieValue {
		fmt.Fprintln(os.Stderr,
			"This program is a plugin. anole starts it when it is needed; it does nothing by itself.")
		os.Exit(2)
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // An error also means that the host is gone.
		os.Exit(0)
	}()

	// go-plugin reroutes both streams through gRPC, which loses what a plugin prints as it crashes.
	// The host reads the real streams, so the first call puts them back.
	stdout := os.Stdout
	stderr := os.Stderr
	restoreStreams := sync.OnceFunc(func() {
		os.Stdout = stdout
		os.Stderr = stderr
	})

	// An idle process would hold a large call's garbage for minutes. This timer stays off until such a call.
	freeMemory := time.AfterFunc(math.MaxInt64, debug.FreeOSMemory)

	handleCall := func(export string, request []byte) ([]byte, error) {
		restoreStreams()
		reply, err := handle(export, request)
		if len(request)+len(reply) > largeCall {
			freeMemory.Reset(time.Second)
		}
		return reply, err
	}
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: Handshake,
		Plugins:         plugin.PluginSet{service: &server{exports: exports, handle: handleCall}},
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, Output: stderr, DisableTime: true}),
		GRPCServer:      newGRPCServer,
	})
	os.Exit(0)
}

func newGRPCServer(options []grpc.ServerOption) *grpc.Server {
	options = append(options,
		grpc.ForceServerCodecV2(newCodec()),
		grpc.MaxRecvMsgSize(math.MaxInt32),
		grpc.StaticStreamWindowSize(Window),
		grpc.StaticConnWindowSize(Window),
	)
	return grpc.NewServer(options...)
}

// server registers a [Handler] with go-plugin.
type server struct {
	plugin.NetRPCUnsupportedPlugin
	exports []string
	handle  Handler
}

func (s *server) GRPCServer(_ *plugin.GRPCBroker, g *grpc.Server) error {
	desc := grpc.ServiceDesc{ServiceName: service}
	for _, export := range s.exports {
		handler := func(_ any, _ context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
			var request bytesValue
			if err := decode(&request); err != nil {
				return nil, err
			}
			reply, err := s.handle(export, request)
			return (*bytesValue)(&reply), err
		}
		desc.Methods = append(desc.Methods, grpc.MethodDesc{MethodName: method(export), Handler: handler})
	}
	g.RegisterService(&desc, nil)
	return nil
}

func (*server) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}
