package source

import (
	"context"
	"fmt"
	"strings"

	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// maxRevisitBytes bounds the cursors to revisit that are kept in the settings, because every command reads those.
const maxRevisitBytes = 64 << 10

// Remote is the items that a source plugin has at an address.
//
// Its listing may take minutes, so [Remote.Crawl] makes it once, before the run takes the lease to write.
// [Remote.List] then only compares it with the records.
type Remote struct {
	Address backend.Address
	// Attended says that the user has named the address. If most of its items have gone, that is then believed, and not
	// taken for an outage.
	Attended bool
	// Revive, if set, is the name of a deleted item that the request brings back.
	Revive string
	// Records is the database that is to be brought up to date.
	Records backend.Viewer
	// Failure is why there is no listing, or nil.
	Failure error

	stage   *stages.Stage
	crawler *crawl.Crawler
	found   *crawl.Listing
	// items has what the plugin has found, by the ID of each item's record.
	items map[string]sdk.Item
	// isComplete says that the database will have everything at the address once this listing is stored.
	isComplete bool
}

// Crawl has the plugin list the address. With fresh, the plugin must list everything, and may not skip what is
// unchanged.
func (r *Remote) Crawl(
	ctx context.Context, caller crawl.Caller, stage *stages.Stage, o crawl.Options, fresh bool,
) error {
	own, _, err := r.records(ctx)
	if err != nil {
		return err
	}
	earlier := crawl.Earlier{Known: map[string]string{}, Revisit: r.Address.Revisit}
	earlier.Complete = !fresh && r.Address.CompleteBy == stage.Fingerprint
	for _, f := range own {
		earlier.Known[f.Item.ID] = f.Stamp.Version
	}

	r.stage = stage
	r.crawler, err = crawl.New(caller, stage.Plugin, o)
	if err != nil {
		return err
	}
	r.found, err = r.crawler.List(ctx, earlier)
	if err != nil {
		return err
	}

	prefixes := crawl.Prefixes(r.Address.Name)
	r.items = map[string]sdk.Item{}
	for _, item := range r.found.Items {
		r.items[crawl.NameOf(prefixes, item.ID)] = item
	}
	return r.checkFound()
}

// checkFound fails a listing without items, unless the address may really be empty.
func (r *Remote) checkFound() error {
	const remedy = "Check the address, and try again."
	switch {
	case len(r.items) > 0:
		return nil
	case len(r.found.Failures) > 0:
		return fault.Fix(fault.New(fault.PluginFailed, "%w", r.found.Failures[0].Err), remedy)
	case r.found.CutShort != "":
		return fault.Fix(fault.New(fault.PluginFailed, "%s", r.found.CutShort), remedy)
	case crawl.IsWeb(r.Address.Name):
		// A table may be empty, but a site without a page is down or has moved.
		causes := append([]string{"no page was found"}, r.found.Warnings...)
		return fault.Fix(fault.New(fault.NotFound, "%s", strings.Join(causes, "; ")), remedy)
	}
	return nil
}

// records returns the address's own records by ID. It also returns the IDs that its items could have, but that another
// address has taken.
func (r *Remote) records(ctx context.Context) (own map[string]*backend.File, others map[string]bool, _ error) {
	own = map[string]*backend.File{}
	others = map[string]bool{}
	for f, err := range backend.FilesWithPrefixes(ctx, r.Records, crawl.Prefixes(r.Address.Name)) {
		if err != nil {
			return nil, nil, err
		}
		if f.Item.Address == r.Address.Name {
			own[f.Source] = f
		} else {
			others[f.Source] = true
		}
	}
	return own, others, nil
}

// Open implements [Source].
func (r *Remote) Open(ctx context.Context, item *Item, limit int64) ([]byte, backend.Stamp, error) {
	contents, err := r.crawler.Read(ctx, []sdk.Item{r.items[item.ID]})
	if err != nil {
		return nil, item.Version, err
	}
	size := int64(len(contents[0].Data))
	if size > limit {
		return nil, item.Version, tooLarge(size, limit)
	}
	return contents[0].Data, item.Version, contents[0].Err
}

// Finish notes in the settings that all of the listing has been stored. Only then may the next listing skip what is
// unchanged: after a run that was stopped, an unchanged page may link to one that is still missing.
func (r *Remote) Finish(s *backend.Settings) {
	stored, isStored := s.Address(r.Address.Name)
	if !isStored || !r.isComplete {
		return
	}
	stored.CompleteBy = r.stage.Fingerprint
	stored.Revisit = r.found.Revisit
	if len(fmt.Sprint(stored.Revisit)) > maxRevisitBytes {
		stored.CompleteBy = ""
		stored.Revisit = nil
	}
	s.SetAddress(stored)
}

// Close lets go of the responses that the crawl has kept.
func (r *Remote) Close() {
	if r.crawler != nil {
		r.crawler.Close()
	}
}
