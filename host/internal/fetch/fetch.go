// Package fetch downloads from addresses that an assistant or a plugin chose, and so trusts nothing about them.
package fetch

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"syscall"
	"time"

	"github.com/anole/anole/internal/fault"
)

const (
	maxBytes = 25 << 20
	timeout  = 25 * time.Second

	userAgent = "anole"
)

var errPrivate = errors.New("its address is not a public one")

func privateError(address string) error {
	return fault.Invalid("Give a public URL. The user can start the server with --allow-private-urls.",
		"cannot fetch %s: %w", address, errPrivate)
}

// reserved are the ranges that pass for public in package netip, and are not or can lead inside.
var reserved = []string{
	"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", "::/96", "64:ff9b::/96", "64:ff9b:1::/48", "2001::/32", "2002::/16", "fec0::/10",
}

func isPublic(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && !slices.ContainsFunc(reserved, func(r string) bool { return netip.MustParsePrefix(r).Contains(ip) })
}

// dialer connects only to public addresses, unless private is set. The check is on each address as it is dialled,
// so neither a redirect nor a name that changes its answer gets round it. A proxy would, so none may be used with it.
func dialer(private bool) *net.Dialer {
	return &net.Dialer{Timeout: timeout, Control: func(_, address string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(address)
		if err != nil || !private && !isPublic(to.Addr()) {
			return errPrivate
		}
		return nil
	}}
}

// Get returns the body at an http or https URL. Unless private is set, it connects only to public addresses.
func Get(ctx context.Context, address string, private bool) ([]byte, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || u.User != nil || len(address) > 2000 {
		return nil, fault.Invalid("Give an http or https URL of at most 2,000 bytes, without a password.", "that is not a URL that can be fetched")
	}
	transport := &http.Transport{DialContext: dialer(private).DialContext, DisableKeepAlives: true}
	client := http.Client{Timeout: timeout, Transport: transport}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", userAgent)
	failed := func(cause any) error {
		return fault.Fix(fault.New(fault.NotFound, "cannot fetch %s: %v", address, cause), "Check the URL, or save the file and give its path.")
	}
	response, err := client.Do(request)
	if errors.Is(err, errPrivate) {
		return nil, privateError(address)
	} else if err != nil {
		return nil, failed(errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, failed(http.StatusText(response.StatusCode))
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxBytes+1))
	if err != nil {
		return nil, failed(err)
	} else if len(data) > maxBytes {
		return nil, fault.Fix(fault.New(fault.LimitExceeded, "%s has over %d MB", address, maxBytes>>20), "Save the file and give its path.")
	}
	return data, nil
}
