package fetch

import (
	"net/http"
	"net/netip"
	"testing"

	"github.com/anole/anole/internal/fault"
)

// These addresses are only classified. Nothing is dialled.
func TestWhichAddressesArePublic(t *testing.T) {
	for _, address := range []string{
		"127.0.0.1", "10.1.2.3", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1",
		"::1", "fd00::1", "fe80::1%eth0", "::ffff:10.0.0.1", "64:ff9b::a00:1",
	} {
		if isPublic(netip.MustParseAddr(address)) {
			t.Errorf("%s is taken for public", address)
		}
	}
	if !isPublic(netip.MustParseAddr("203.0.114.1")) {
		t.Error("a public address is refused")
	}
}

func TestLimits(t *testing.T) {
	url, requests := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/huge" {
			_, _ = w.Write(make([]byte, maxBytes))
		}
		_, _ = w.Write([]byte("x"))
	})

	_, err := Get(t.Context(), url, false)
	if !fault.Is(err, fault.InvalidArgument) || requests.Load() > 0 {
		t.Errorf("a private address: %v", err)
	}
	data, err := Get(t.Context(), url, true)
	if string(data) != "x" {
		t.Errorf("got %q, %v", data, err)
	}
	_, err = Get(t.Context(), url+"/huge", true)
	if !fault.Is(err, fault.LimitExceeded) {
		t.Errorf("a huge file: %v", err)
	}
}
