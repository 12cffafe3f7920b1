package plugintest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/sdk"
)

func (t *tester) source(ctx context.Context) {
	for _, scheme := range t.schemes {
		if err := crawl.Check(scheme + "://example.org/"); err != nil {
			t.record("has schemes that are free", Failed, "Users could not give it an address.", err.Error())
			return
		}
	}
	var crashes []string
	addresses := slices.DeleteFunc(slices.Clone(t.addresses), func(address string) bool { return !t.lists(address) })
	if len(addresses) == 0 {
		t.record("lists its address", Warning,
			"Name an address after the plugin, or put a site in the folder testdata/site beside it.",
			"there is no address to try")
	}
	for _, address := range addresses {
		site, err := t.harness.openSite(t.subject, address)
		if err != nil {
			t.record("lists its address", Failed, "Give an address, or a folder that you can read.", err.Error())
			continue
		}
		crashes = append(crashes, t.trySite(ctx, site)...)
		site.close()
	}
	crashes = append(crashes, t.crashesOnOddRequests(ctx)...)
	t.record("survives odd input", Failed, "Return an error for what you cannot handle.", firstFew(crashes)...)
}

// trySite records the checks of one address, and returns the crashes that odd responses cause.
func (t *tester) trySite(ctx context.Context, s *site) (crashes []string) {
	const advice = "anole plugin run shows the listing and the whole log."
	listing, err := s.list(ctx, t.workers, crawl.Earlier{})
	if !t.record("lists its address", Failed, advice, s.listingProblems(listing, err)...) {
		return nil
	}
	t.record("reads what it lists", Failed, advice, s.unreadable(ctx, listing.Items)...)

	var unversioned []string
	for _, item := range listing.Items {
		if item.Version == "" {
			unversioned = append(unversioned, item.ID+" has none")
		}
	}
	t.record("gives each item a version", Warning,
		"An item without one is read at every sync.", firstFew(unversioned)...)
	t.record("lists the same items again", Failed,
		"List the known items too, since the host removes the rest. A version may change only when its item does.",
		s.changes(ctx, listing)...)

	hidden, crashes := s.withBadServers(ctx, listing)
	t.record("fails when its server does", Failed,
		"Return the error. The host takes a shorter listing for removals, and an error page for the item.", hidden...)
	return crashes
}

func (s *site) listingProblems(listing *crawl.Listing, err error) []string {
	switch {
	case err != nil:
		return []string{err.Error()}
	case len(listing.Failures) > 0:
		return firstFew(failuresOf(listing))
	case listing.CutShort != "" && len(listing.Items) < s.options.MaxItems:
		return []string{"the listing was cut short: " + listing.CutShort}
	}
	return problemIf(len(listing.Items) == 0, "there is no item at "+s.options.Address)
}

func (s *site) unreadable(ctx context.Context, items []sdk.Item) (problems []string) {
	contents, err := s.read(ctx, s.workers, items)
	if err != nil {
		return []string{err.Error()}
	}
	size := 0
	for i, content := range contents {
		size += len(content.Data)
		if content.Err != nil {
			problems = append(problems, fmt.Sprintf("%s: %v", items[i].ID, content.Err))
		}
	}
	if len(problems) > 0 {
		return firstFew(problems)
	}
	return problemIf(size == 0, "every item is empty")
}

// changes lists a site as the next sync would, and says what that would remove or read again.
func (s *site) changes(ctx context.Context, first *crawl.Listing) (problems []string) {
	earlier := crawl.Earlier{Known: versionsOf(first), Complete: first.IsWhole(), Revisit: first.Revisit}
	second, err := s.list(ctx, s.workers, earlier)
	switch {
	case err != nil:
		return []string{err.Error()}
	case len(second.Failures) > 0:
		return firstFew(failuresOf(second))
	}
	versions := versionsOf(second)
	for _, item := range first.Items {
		version, isListed := versions[item.ID]
		switch {
		case !isListed && second.IsWhole():
			problems = append(problems, item.ID+" is missing the second time")
		case isListed && version != item.Version:
			problems = append(problems,
				fmt.Sprintf("%s had the version %q, and then %q", item.ID, item.Version, version))
		}
	}
	return firstFew(problems)
}

func versionsOf(listing *crawl.Listing) map[string]string {
	versions := map[string]string{}
	for _, item := range listing.Items {
		versions[item.ID] = item.Version
	}
	return versions
}

// withBadServers lists and reads a site while its responses are spoiled. It returns the failures that the source
// passes off as results, and its crashes. A source that fetches nothing through the host has neither.
func (s *site) withBadServers(ctx context.Context, good *crawl.Listing) (hidden, crashes []string) {
	const down = http.StatusInternalServerError
	errorPage := []byte("The server is down.")
	for _, server := range []*badServer{
		{name: "a server that is down", status: down, body: errorPage},
		{name: "a server that goes down after one URL", spared: 1, status: down, body: errorPage},
		{name: "empty responses", status: http.StatusOK},
		{name: "responses of random bytes", status: http.StatusOK, body: noise()},
		{name: "responses of other JSON", status: http.StatusOK, body: []byte("[null]")},
	} {
		server.Caller = s.workers
		listing, listErr := s.list(ctx, server, crawl.Earlier{})
		contents, readErr := s.read(ctx, server, good.Items[:1])
		if isCrash(listErr) || isCrash(readErr) {
			crashes = append(crashes, fmt.Sprintf("%s: %v", server.name, cmp.Or(listErr, readErr)))
		}
		if server.status == http.StatusOK {
			continue
		}
		if listErr == nil && listing.IsWhole() && len(listing.Items) < len(good.Items) {
			hidden = append(hidden, fmt.Sprintf("%s: it lists %d of %d items, and reports no error",
				server.name, len(listing.Items), len(good.Items)))
		}
		if readErr == nil && bytes.Equal(contents[0].Data, errorPage) {
			hidden = append(hidden, server.name+": it returns the error page as "+good.Items[0].ID)
		}
	}
	return firstFew(hidden), crashes
}

// crashesOnOddRequests sends addresses, cursors and items that the source has never seen. Nothing is fetched.
func (s *subject) crashesOnOddRequests(ctx context.Context) (crashes []string) {
	for _, rest := range []string{"", "/", "é ?#%"} {
		address := s.schemes[0] + ":" + rest
		steps := []sdk.ListRequest{{Address: address}, {Address: address, Cursor: sdk.Cursor{Name: "é", State: "?"}}}
		_, err := s.workers.List(ctx, s.plugin, steps)
		if isCrash(err) {
			crashes = append(crashes, fmt.Sprintf("listing %q: %v", address, err))
		}
		_, err = s.workers.Read(ctx, s.plugin, []sdk.ReadRequest{{Address: address, Item: sdk.Item{ID: "é"}}})
		if isCrash(err) {
			crashes = append(crashes, fmt.Sprintf("reading an unknown item of %q: %v", address, err))
		}
	}
	return crashes
}

// isCrash reports whether the error of a whole call is anything but a refusal with a code of its own.
func isCrash(err error) bool {
	refusal, isRefusal := errors.AsType[*sdk.Error](err)
	return err != nil && (!isRefusal || refusal.Code == sdk.Failed)
}
