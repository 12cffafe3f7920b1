package crawl

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/klauspost/compress/snappy"

	"github.com/anole/anole/sdk"
)

// maxCacheBytes bounds the compressed bodies in a cache. What does not fit is fetched again.
const maxCacheBytes = 256 << 20

// cache keeps the responses of one run, so that a page that was fetched for its links is not fetched again for its
// text. It is in memory only, because a page may hold what a transformer is to keep off the disk.
type cache struct {
	// responses have their bodies compressed.
	responses map[string]sdk.Response
	size      int
}

func (c *cache) get(request sdk.Request) (_ sdk.Response, found bool) {
	response, found := c.responses[keyOf(request.URL, request.Headers)]
	if !found {
		response, found = c.responses[keyOf(request.URL, unconditional(request.Headers))]
	}
	if !found {
		return sdk.Response{}, false
	}
	body, err := snappy.Decode(nil, response.Body)
	response.Body = body
	response.Request = request
	return response, err == nil
}

func (c *cache) put(response sdk.Response) {
	// The encoder allocates for the worst case, and the copy lets go of what it has not used.
	response.Body = bytes.Clone(snappy.Encode(nil, response.Body))
	size := len(response.Body) + len(fmt.Sprint(response.Request, response.Headers))
	if c.size+size > maxCacheBytes {
		return
	}
	c.size += size
	if c.responses == nil {
		c.responses = map[string]sdk.Response{}
	}

	// Any answer but "not modified" is also the answer to the same request without its conditions.
	headers := response.Request.Headers
	if response.Status != http.StatusNotModified && response.Status != http.StatusPreconditionFailed {
		headers = unconditional(headers)
	}
	c.responses[keyOf(response.Request.URL, headers)] = response
	if response.Error == nil {
		c.responses[keyOf(response.URL, headers)] = response
	}
}

// keyOf identifies a request. Package fmt prints a map in the order of its keys.
func keyOf(url string, headers map[string]string) string { return fmt.Sprintf("%q %q", url, headers) }

func unconditional(headers map[string]string) map[string]string {
	headers = maps.Clone(headers)
	maps.DeleteFunc(headers, func(name, _ string) bool { return strings.HasPrefix(strings.ToLower(name), "if-") })
	return headers
}
