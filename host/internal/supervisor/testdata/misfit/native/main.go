// Native is every program that the supervisor's tests run, built without the
// race detector, under which Wasm compiles ten times as slowly.
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"log/slog"
	"os"
	"runtime/debug"
	"strings"

	"github.com/anole/anole/host/internal/supervisor"
	"github.com/anole/anole/host/internal/supervisor/testdata/misfit"
	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/host/wasm"
	"github.com/anole/anole/internal/reexec"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/process"
	"github.com/anole/anole/sdk/transport"
	"github.com/anole/anole/sdk/wire"
)

func main() {
	wasm.Main()
	switch {
	case reexec.Is("misfit"):
		fmt.Println("a library's banner, before the handshake")
		debug.SetMaxStack(8 << 20)
		process.Serve(misfit.Module())
	case os.Args[1] == "parrot":
		parrot(os.Args[2])
	case os.Args[1] == "host":
		host(os.Args[2])
	default:
		log.Fatal("a library is missing")
	}
}

// parrot describes itself as told, and replies to load with the file's bytes.
func parrot(description string) {
	exports := []string{wire.ExportDescribe, wire.ExportLoad}
	transport.Serve(exports, func(export string, request []byte) ([]byte, error) {
		if export == wire.ExportDescribe {
			return []byte(description + "\n"), nil
		}
		_, payload, _ := strings.Cut(string(request), "\n")
		if payload == "huge" {
			return make([]byte, 513<<20), nil
		}
		return []byte(payload), nil
	})
}

// host loads each line of its input in a process and in a sandbox at once,
// both of them this program re-executed. It prints its log.
func host(wasmFile string) {
	s := supervisor.New(supervisor.Options{
		Log: slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{Level: slog.LevelDebug})),
	})
	module := &plugin.Module{
		Description: misfit.Module(),
		Wasm:        func() ([]byte, error) { return os.ReadFile(wasmFile) },
		Command:     reexec.Command("misfit"),
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		files := []sdk.File{{Data: []byte(lines.Text())}}
		for _, native := range []bool{true, false} {
			go func() {
				target := supervisor.Plugin{Module: module, Process: native, Name: "misfit"}
				_, err := s.Load(context.Background(), target, files)
				log.Fatalf("the call ended: %v", err)
			}()
		}
	}
}
