package fetch

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

// reservedHeaders are the prefixes of the headers that a plugin cannot set. Some say who asks, of which host and by
// which method. The others could make a server echo the token in pieces or compressed, where [token.hide] cannot find
// it.
var reservedHeaders = []string{
	"authorization", "cookie", "user-agent", "proxy-",
	"host", "forwarded", "x-forwarded-", "x-original-", "x-rewrite-", "x-http-method", "x-method-",
	"connection", "upgrade", "content-length", "transfer-encoding",
	"range", "accept-encoding", "accept-charset",
}

func setHeaders(header http.Header, asked map[string]string, t token) error {
	for name, value := range asked {
		isReserved := func(start string) bool { return strings.HasPrefix(strings.ToLower(name), start) }
		if slices.ContainsFunc(reservedHeaders, isReserved) {
			return fmt.Errorf("a plugin cannot set the header %.40q", name)
		}
		header.Set(name, value)
	}
	header.Set("User-Agent", userAgent)
	if t != "" {
		header.Set("Authorization", t.header())
	}
	return nil
}

// headersOf returns the headers that a plugin may see. It leaves out cookies, which can give the same access as the
// token.
func headersOf(response *http.Response) map[string]string {
	headers := map[string]string{}
	for name, values := range response.Header {
		headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	delete(headers, "set-cookie")
	delete(headers, "authorization")
	return headers
}

// token is the user's secret, alone or after the name of a scheme, as in "Basic c2VjcmV0".
type token string

func (t token) header() string {
	if strings.Contains(string(t), " ") {
		return string(t)
	}
	return "Bearer " + string(t)
}

// hide overwrites the secret wherever a server has echoed it. The length stays, as a binary file may depend on that.
func (t token) hide(response *sdk.Response) {
	if t == "" {
		return
	}
	secret := string(t[strings.LastIndexByte(string(t), ' ')+1:])
	mask := strings.Repeat("*", len(secret))
	response.URL = strings.ReplaceAll(response.URL, secret, mask)
	response.Body = bytes.ReplaceAll(response.Body, []byte(secret), []byte(mask))
	for name, value := range response.Headers {
		response.Headers[name] = strings.ReplaceAll(value, secret, mask)
	}
	if response.Error != nil {
		response.Error.Message = strings.ReplaceAll(response.Error.Message, secret, mask)
	}
}
