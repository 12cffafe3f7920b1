package plugintest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/internal/userpath"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

// DefaultMaxItems is where a listing is cut short. An author runs the same listing often, perhaps against somebody
// else's server.
const DefaultMaxItems = 20

// lists reports whether the subject is a source that can be given a sample: an address of its own, or a folder.
func (s *subject) lists(sample string) bool {
	return s.kind == sdk.KindSource && (slices.Contains(s.schemes, crawl.SchemeOf(sample)) || userpath.IsFolder(sample))
}

// A site is a source and one address to try it on.
type site struct {
	*subject
	options crawl.Options
	// close stops the server, if the address is that of a folder.
	close func()
}

// openSite serves a sample on loopback if it is a folder, and otherwise takes it as an address.
func (h *harness) openSite(s *subject, sample string) (*site, error) {
	options := crawl.Options{Address: sample, TokenEnv: h.TokenEnv, MaxItems: cmp.Or(h.MaxItems, DefaultMaxItems)}
	if !userpath.IsFolder(sample) {
		options.Address = crawl.Clean(sample)
		return &site{s, options, func() {}}, crawl.Check(sample)
	}
	root, err := os.OpenRoot(sample)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(fmt.Errorf("serve %s: %w", sample, err), root.Close())
	}
	server := &http.Server{Handler: http.FileServerFS(root.FS()), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // It ends with an error when it is closed.

	options.Address = "http://" + listener.Addr().String() + "/"
	if !slices.Contains(s.schemes, "http") {
		options.Address = s.schemes[0] + ":" + options.Address
	}
	return &site{s, options, func() { _ = errors.Join(server.Close(), root.Close()) }}, nil
}

// list makes a listing as an ingest would, and reads nothing.
func (s *site) list(ctx context.Context, caller crawl.Caller, earlier crawl.Earlier) (*crawl.Listing, error) {
	crawler, err := crawl.New(caller, s.plugin, s.options)
	if err != nil {
		return nil, err
	}
	defer crawler.Close()
	return crawler.List(ctx, earlier)
}

func (s *site) read(ctx context.Context, caller crawl.Caller, items []sdk.Item) ([]wire.Content, error) {
	crawler, err := crawl.New(caller, s.plugin, s.options)
	if err != nil {
		return nil, err
	}
	defer crawler.Close()
	return crawler.Read(ctx, items)
}

// failuresOf describes the steps of a listing that failed.
func failuresOf(listing *crawl.Listing) (failures []string) {
	for _, failure := range listing.Failures {
		if failure.Cursor == "" {
			failures = append(failures, failure.Err.Error())
		} else {
			failures = append(failures, fmt.Sprintf("at the cursor %q: %v", failure.Cursor, failure.Err))
		}
	}
	return failures
}

func (h *harness) runSource(ctx context.Context, s *subject, sample string, out *Output) error {
	site, err := h.openSite(s, sample)
	if err != nil {
		return err
	}
	defer site.close()
	listing, err := site.list(ctx, s.workers, crawl.Earlier{})
	if err != nil {
		return err
	}
	out.Warnings = listing.Warnings
	if listing.CutShort != "" {
		out.Warnings = append(out.Warnings, "the listing was cut short: "+listing.CutShort)
	}

	contents, err := site.read(ctx, s.workers, listing.Items)
	if err != nil {
		return err
	}
	var problems []error
	for _, failure := range failuresOf(listing) {
		problems = append(problems, errors.New(failure))
	}
	unread := 0
	for i, content := range contents {
		item := Item{Item: listing.Items[i], Content: contentOf(content.Data)}
		item.Extension = crawl.ExtensionOf(item.Item)
		if content.Err != nil {
			item.Error = content.Err.Error()
			unread++
		}
		out.Items = append(out.Items, item)
	}
	if unread > 0 {
		problems = append(problems, fmt.Errorf("%d of %d items could not be read", unread, len(contents)))
	}
	return errors.Join(problems...)
}
