// Package httpd serves HTTP under the same rules for every route. It listens on loopback by default, requires a token
// anywhere else, accepts only known hosts and origins, and limits the size and number of requests.
//
// Begin with [Listen]. The checks are in guard.go.
package httpd

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"golang.org/x/net/netutil"

	"github.com/anole/anole/internal/fault"
)

const (
	maxConnections = 1024
	// grace is how long running requests get at shutdown.
	grace = 10 * time.Second
)

// Options say where to listen, and for whom.
type Options struct {
	// Address is HOST:PORT. Without a host it is loopback, and port 0 is any that is free.
	Address string
	// Token, if set, must come with each request as a bearer token. Any address but loopback needs one.
	Token string
	// Hosts are names by which clients reach the server, besides its addresses and the machine's own name.
	Hosts []string
	// Listening, if not nil, is given the server's URL once it has its port.
	Listening func(url string)
}

// Listener is a bound address.
type Listener struct {
	// Scheme is how the token is asked for: "Bearer", or "Basic" to have a browser ask its user.
	Scheme string

	socket   net.Listener
	opts     Options
	loopback bool
	log      *slog.Logger
}

// Listen binds the address, so that a mistake in it is known before any work starts.
func Listen(opts Options, log *slog.Logger) (*Listener, error) {
	host, at, err := resolve(opts.Address)
	if err != nil {
		return nil, fault.Invalid("Write HOST:PORT, or :PORT for this machine alone.",
			"cannot listen on %q: %w", opts.Address, err)
	}
	l := &Listener{
		Scheme:   "Bearer",
		opts:     opts,
		loopback: at.IP.IsLoopback(),
		log:      cmp.Or(log, slog.New(slog.DiscardHandler)),
	}
	if !l.loopback && opts.Token == "" {
		return nil, fault.Invalid("Set ANOLE_TOKEN to a long random secret, or listen on loopback.",
			"%s can be reached from other machines, and there is no token", opts.Address)
	}

	l.opts.Hosts = append([]string{"localhost", host}, opts.Hosts...)
	name, err := os.Hostname()
	if err == nil && !l.loopback {
		l.opts.Hosts = append(l.opts.Hosts, name)
	}
	l.socket, err = net.ListenTCP("tcp", at)
	if err != nil {
		return nil, fault.Fix(fault.New(fault.Failed, "%w", err), "Choose another port, or 0 for any that is free.")
	}
	return l, nil
}

// resolve reads HOST:PORT, :PORT or PORT. It returns the host as it was written, and the address to bind.
func resolve(address string) (host string, _ *net.TCPAddr, _ error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", nil, err
	}
	at, err := net.ResolveTCPAddr("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	return host, at, err
}

// Serve answers requests until the context ends. It then takes no new ones, and lets the running ones finish.
// Drain, if not nil, is called at that point to end requests that would run for ever, such as streams.
func (l *Listener) Serve(ctx context.Context, routes http.Handler, drain func(grace context.Context)) error {
	server := &http.Server{
		Handler:           l.guard(routes),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(l.log.Handler(), slog.LevelDebug),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(netutil.LimitListener(l.socket, maxConnections)) }()
	if l.opts.Listening != nil {
		l.opts.Listening("http://" + l.socket.Addr().String())
	}
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if drain != nil {
		go drain(ctx)
	}
	if err := server.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
