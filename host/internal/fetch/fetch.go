// Package fetch downloads from addresses that an assistant or a plugin chose, and so trusts nothing about them.
//
// [Get] fetches one URL. An [Origin] fetches many from one server for a source plugin, at a polite pace.
package fetch

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
	"time"

	"github.com/anole/anole/internal/fault"
)

const (
	// These bound the body of a response, the wait for it, and the bytes of a URL.
	maxBytes = 25 << 20
	timeout  = 25 * time.Second
	maxURL   = 2000

	userAgent = "anole"
)

var errPrivate = errors.New("its address is not a public one")

func privateError(address string) error {
	return fault.Invalid("Give a public URL. The user can start the server with --allow-private-urls.",
		"cannot fetch %s: %w", address, errPrivate)
}

// reserved are the ranges that package netip takes for public, although they are not or can lead to a private network.
var reserved = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),      // this network
	netip.MustParsePrefix("100.64.0.0/10"),  // carrier-grade NAT
	netip.MustParsePrefix("192.0.0.0/24"),   // protocol assignments
	netip.MustParsePrefix("198.18.0.0/15"),  // benchmarking
	netip.MustParsePrefix("240.0.0.0/4"),    // reserved
	netip.MustParsePrefix("::/96"),          // IPv4-compatible
	netip.MustParsePrefix("64:ff9b::/96"),   // NAT64
	netip.MustParsePrefix("64:ff9b:1::/48"), // local NAT64
	netip.MustParsePrefix("2001::/32"),      // Teredo
	netip.MustParsePrefix("2002::/16"),      // 6to4
	netip.MustParsePrefix("fec0::/10"),      // site-local
}

func isPublic(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	isReserved := slices.ContainsFunc(reserved, func(r netip.Prefix) bool { return r.Contains(ip) })
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && !isReserved
}

// dialer connects only to public addresses, unless private is set. It checks each IP address as it is dialled, so
// neither a redirect nor a host name that changes its answer gets round the check. A proxy would get round it, so none
// may be used unless private is set.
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
	if OriginOf(address) == "" || len(address) > maxURL {
		return nil, fault.Invalid("Give an http or https URL of at most 2,000 bytes, without a password.",
			"that is not a URL that can be fetched")
	}
	transport := &http.Transport{DialContext: dialer(private).DialContext, DisableKeepAlives: true}
	client := http.Client{Timeout: timeout, Transport: transport}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", userAgent)
	failed := func(cause any) error {
		return fault.Fix(fault.New(fault.NotFound, "cannot fetch %s: %v", address, cause),
			"Check the URL, or save the file and give its path.")
	}

	response, err := client.Do(request)
	if errors.Is(err, errPrivate) {
		return nil, privateError(address)
	}
	if err != nil {
		return nil, failed(errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, failed(http.StatusText(response.StatusCode))
	}

	data, err := io.ReadAll(io.LimitReader(response.Body, maxBytes+1))
	if err != nil {
		return nil, failed(err)
	}
	if len(data) > maxBytes {
		return nil, fault.Fix(fault.New(fault.LimitExceeded, "%s has over %d MB", address, maxBytes>>20),
			"Save the file and give its path.")
	}
	return data, nil
}
