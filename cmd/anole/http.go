package main

import (
	"os"

	"github.com/spf13/pflag"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
)

// httpFlags are shared by the commands that listen.
type httpFlags struct{ host.HTTP }

func (f *httpFlags) register(flags *pflag.FlagSet, address, usage string) {
	flags.StringVar(&f.Address, "http", address, usage+"; :PORT is loopback, and any other address needs ANOLE_TOKEN")
	flags.StringArrayVar(&f.Hosts, "allow-host", nil, "a `NAME` by which HTTP clients reach this server (repeatable)")
}

func (f *httpFlags) options(a *app, path string) host.HTTP {
	f.Token = os.Getenv("ANOLE_TOKEN")
	f.Listening = func(url string) { a.stderr.Line(term.Plain("Listening on "), term.Cyan(url+path)) }
	return f.HTTP
}
