package modfile

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

// pages is a web in memory, so no test opens a socket. A page that is a URL redirects there.
type pages map[string]string

func (p pages) RoundTrip(request *http.Request) (*http.Response, error) {
	page, exists := p[request.URL.String()]
	response := &http.Response{
		StatusCode:    http.StatusOK,
		Header:        http.Header{},
		Body:          io.NopCloser(strings.NewReader(page)),
		ContentLength: -1,
	}
	switch {
	case !exists:
		response.StatusCode = http.StatusNotFound
	case IsURL(page):
		response.StatusCode = http.StatusFound
		response.Header.Set("Location", page)
	}
	return response, nil
}

func TestDownload(t *testing.T) {
	const module = wasmMagic + "1234"
	web := pages{
		"https://a.test/m":        module,
		"http://a.test/m":         module,
		"http://127.0.0.1/m":      module,
		"http://localhost/m":      "http://127.0.0.1/m",
		"http://[::1]/m":          "https://a.test/m",
		"http://localhost.test/m": module,
		"http://127.0.0.1/out":    "http://a.test/m",
		"https://a.test/plain":    "http://a.test/m",
		"https://a.test/in":       "http://127.0.0.1/m",
		"https://a.test/loop":     "https://a.test/loop",
		"https://a.test/large":    module + "5",
		"https://a.test/script":   "#!/bin",
	}
	for address, refusal := range map[string]string{
		"https://a.test/m":            "",
		"http://localhost/m":          "",
		"http://[::1]/m":              "",
		"http://a.test/m":             "neither HTTPS",
		"http://localhost.test/m":     "neither HTTPS",
		"ftp://127.0.0.1/m":           "neither HTTPS",
		"http://127.0.0.1/out":        "after a redirect",
		"https://a.test/plain":        "after a redirect",
		"https://a.test/in":           "is on this machine",
		"https://a.test/loop":         "redirects more than",
		"https://a.test/large":        "has over",
		"https://a.test/script":       "not WebAssembly",
		"https://me:secret@a.test/no": "me:xxxxx@a.test/no: the server answered 404",
	} {
		file, err := download(t.Context(), web, address, int64(len(module)))
		if refusal == "" && (err != nil || file.SHA256 != Sum([]byte(module))) {
			t.Errorf("%s: got %+v, %v", address, file, err)
		}
		if refusal != "" && (err == nil || !strings.Contains(err.Error(), refusal)) {
			t.Errorf("%s: got %v, want %q", address, err, refusal)
		}
	}
}
