package site

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/anole/anole/sdk"
)

// Package net/http has these too, but is far too large for a Wasm module.
const (
	statusOK           = 200
	statusNotModified  = 304
	statusUnauthorized = 401
	statusForbidden    = 403
	statusNotFound     = 404
	statusTimeout      = 408
	statusGone         = 410
	statusTooMany      = 429
	statusServerError  = 500
)

func isGone(r sdk.Response) bool { return r.Status == statusNotFound || r.Status == statusGone }

// isClientError reports whether the status is a 4xx that trying again would not change.
func isClientError(r sdk.Response) bool {
	return r.Status/100 == 4 && r.Status != statusTimeout && r.Status != statusTooMany
}

func statusError(r sdk.Response) error {
	message := fmt.Sprintf("%s answered with the status %d", r.URL, r.Status)
	if r.Status == statusUnauthorized || r.Status == statusForbidden {
		message += "; if it takes a token, give --token-env"
	}
	return &sdk.Error{Code: sdk.Failed, Message: message}
}

// documentExtensions maps a URL's extension to the extension that chooses the loader.
var documentExtensions = map[string]string{
	".html": ".html", ".htm": ".html", ".xhtml": ".html", ".md": ".md", ".mdx": ".md", ".markdown": ".md",
	".txt": ".txt", ".rst": ".rst", ".csv": ".csv", ".ipynb": ".ipynb", ".pdf": ".pdf", ".epub": ".epub",
	".docx": ".docx", ".pptx": ".pptx", ".xlsx": ".xlsx", ".odt": ".odt",
}

const office = "application/vnd.openxmlformats-officedocument."

// documentTypes maps a media type to the extension that chooses the loader.
var documentTypes = map[string]string{
	"text/html": ".html", "application/xhtml+xml": ".html", "text/markdown": ".md", "text/x-markdown": ".md",
	"application/pdf": ".pdf", "application/epub+zip": ".epub", "application/vnd.oasis.opendocument.text": ".odt",
	office + "wordprocessingml.document":   ".docx",
	office + "presentationml.presentation": ".pptx",
	office + "spreadsheetml.sheet":         ".xlsx",
}

// assets lists the extensions of files that are not documents, and so are never requested.
var assets = strings.Fields(`.css .mjs .map .wasm .json .xml .rss .atom .inv .webmanifest .woff .woff2 .ttf .otf .eot
	.png .jpg .jpeg .gif .webp .avif .svg .ico .bmp .tif .tiff .mp3 .mp4 .m4a .ogg .wav .webm .mov .avi .mkv
	.zip .gz .tgz .bz2 .xz .zst .7z .rar .tar .jar .whl .deb .rpm .dmg .pkg .msi .exe .iso .apk .bin .js`)

func isAsset(name string) bool { return slices.Contains(assets, strings.ToLower(path.Ext(name))) }

// extensionOf returns the extension of the document in a response, or "" if it holds none.
func extensionOf(r sdk.Response) string {
	mediaType, _, _ := strings.Cut(strings.ToLower(r.Headers["content-type"]), ";")
	mediaType = strings.TrimSpace(mediaType)
	name := ""
	u, err := url.Parse(r.URL)
	if err == nil {
		name = strings.ToLower(u.Path)
	}
	extension := cmp.Or(documentTypes[mediaType], documentExtensions[path.Ext(name)])
	if extension == "" && mediaType == "text/plain" && path.Ext(name) == "" {
		return ".txt"
	}
	return extension
}

// A version identifies the content of a page. The host hands it back in the next listing, for a conditional request.
type version struct {
	extension string
	// robots identifies the rules under which the page's links were chosen.
	robots string
	// header is the conditional header, such as If-None-Match, in which to send the validator. If the server offers no
	// validator, header is "hash" and the validator is a hash of the body.
	header, validator string
}

const maxValidator = 500

func (v version) String() string {
	return strings.Join([]string{v.extension, v.robots, v.header, v.validator}, " ")
}

func parseVersion(text string) version {
	fields := strings.SplitN(text, " ", 4)
	if len(fields) < 4 {
		return version{}
	}
	return version{fields[0], fields[1], fields[2], fields[3]}
}

func (c *crawler) versionOf(r sdk.Response) version {
	v := version{extension: extensionOf(r), robots: c.robots.hash}
	etag := r.Headers["etag"]
	modified := timeOf(r, "last-modified")
	// A page that was written in the second of this response could change again without its time doing so.
	isTimeReliable := !modified.IsZero() && !modified.Equal(timeOf(r, "date"))
	switch {
	case etag != "" && len(etag) <= maxValidator:
		v.header = "If-None-Match"
		v.validator = etag
	case isTimeReliable:
		v.header = "If-Modified-Since"
		v.validator = r.Headers["last-modified"]
	default:
		v.header = "hash"
		v.validator = hashOf(r.Body)
	}
	return v
}

// conditions returns the headers that ask for a page only if it has changed. There are none after robots.txt has
// changed, because the links of the page must then be chosen again.
func (c *crawler) conditions(v version) map[string]string {
	if v.robots != c.robots.hash || !strings.HasPrefix(v.header, "If-") {
		return nil
	}
	return map[string]string{v.header: v.validator}
}

// timeOf returns the time in a header, or zero.
func timeOf(r sdk.Response, header string) time.Time {
	t, _ := time.Parse(time.RFC1123, r.Headers[header])
	return t.UTC()
}

func hashOf(data []byte) string {
	hash := fnv.New64a()
	hash.Write(data)
	return fmt.Sprintf("%x", hash.Sum64())
}
