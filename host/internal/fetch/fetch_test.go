package fetch

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/anole/anole/internal/fault"
)

// These addresses are only classified. Nothing is dialled.
func TestWhichAddressesArePublic(t *testing.T) {
	for address := range strings.FieldsSeq("127.0.0.1 10.1.2.3 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fd00::1 fe80::1%eth0 ::ffff:10.0.0.1 64:ff9b::a00:1") {
		if isPublic(netip.MustParseAddr(address)) {
			t.Errorf("%s is taken for public", address)
		}
	}
	if !isPublic(netip.MustParseAddr("203.0.114.1")) {
		t.Error("a public address is refused")
	}
}

func TestLimits(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); r.URL.Path == "/huge" {
			_, _ = w.Write(make([]byte, maxBytes))
		}
		_, _ = w.Write([]byte("x"))
	}))
	defer server.Close()
	if _, err := Get(t.Context(), server.URL, false); !fault.Is(err, fault.InvalidArgument) || requests.Load() > 0 {
		t.Errorf("a private address: %v", err)
	}
	if data, err := Get(t.Context(), server.URL, true); string(data) != "x" {
		t.Errorf("got %q, %v", data, err)
	}
	if _, err := Get(t.Context(), server.URL+"/huge", true); !fault.Is(err, fault.LimitExceeded) {
		t.Errorf("a huge file: %v", err)
	}
}
