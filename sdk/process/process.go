// Package process makes an [sdk.Module] a native plugin, which anole runs as a
// child process:
//
//	func main() { process.Serve(module) }
//
// Such a plugin has no sandbox. Prefer sdk/wasm unless it needs files, the
// network or native speed.
package process

import (
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/transport"
	"github.com/anole/anole/sdk/wire"
)

// Serve answers the host's calls, up to m.MaxCalls at once, and exits the
// program when the host is done with it. What the program prints goes to the
// host's log.
func Serve(m sdk.Module) {
	transport.Serve(wire.Exports, func(export string, request []byte) ([]byte, error) {
		return wire.Serve(&m, export, request), nil
	})
}
