package host_test

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// A book is an item of the source "shelf", whose address is that of a JSON file of them.
type book struct {
	sdk.Item
	// Text is "" if it cannot be read. Unlisted makes its step of the listing fail.
	Text     string
	Unlisted bool
}

func shelfSource() sdk.Source {
	find := func(address, id string) (found book, all []book, err error) {
		data, err := os.ReadFile(strings.TrimPrefix(address, "shelf:"))
		if err == nil {
			err = json.Unmarshal(data, &all)
		}
		for _, b := range all {
			if b.ID == id {
				found = b
			}
		}
		return found, all, err
	}
	list := func(_ sdk.Settings, req sdk.ListRequest) (l sdk.Listing, _ error) {
		found, all, err := find(req.Address, req.Cursor.Name)
		if found.Unlisted {
			return l, errors.New("the shelf is stuck")
		}
		if found.ID != "" {
			l.Items = []sdk.Item{found.Item}
		}
		for _, b := range all {
			l.Next = append(l.Next, sdk.Cursor{Name: b.ID})
		}
		return l, err
	}
	read := func(_ sdk.Settings, req sdk.ReadRequest) ([]byte, error) {
		found, _, err := find(req.Address, req.Item.ID)
		if found.Text == "" {
			return nil, errors.New("the book is torn")
		}
		return []byte(found.Text), err
	}
	return sdk.Source{Info: sdk.Info{Name: "shelf"}, Schemes: []string{"shelf"}, List: list, Read: read}
}

func bookOf(id, version, text string) book {
	return book{Item: sdk.Item{ID: id, Version: version}, Text: text}
}

// shelve writes the shelf, and returns its address and what the names of its items start with.
func (k *kb) shelve(books ...book) (address, prefix string) {
	data, err := json.Marshal(books)
	must(k, err)
	k.write("shelf.json", string(data))
	return "shelf:" + k.path("shelf.json"), "shelf://" + k.path("shelf.json") + "/"
}

func (k *kb) ingestAddress(address string, adjust ...func(*host.IngestRequest)) *host.IngestReply {
	k.Helper()
	return k.must(k.tryAddress(address, adjust...))
}

func (k *kb) tryAddress(address string, adjust ...func(*host.IngestRequest)) (*host.IngestReply, error) {
	req := host.IngestRequest{Paths: []string{address}, Settings: keywordsOnly}
	for _, a := range adjust {
		a(&req)
	}
	return k.Ingest(k.Context(), req)
}

func TestASourceIsMirroredByVersion(t *testing.T) {
	k := newKB(t, nil)
	address, prefix := k.shelve(bookOf("a", "1", "otter"), bookOf("b", "1", "badger"), bookOf("c", "", "heron"))
	k.expect(k.ingestAddress(address), counts{processed: 3})

	// The first would fail if it were read.
	k.shelve(bookOf("a", "1", ""), bookOf("b", "2", "marten"), bookOf("c", "", "heron"))
	k.syncExpecting(counts{processed: 1, unchanged: 2})
	k.finds("marten", prefix+"b")

	k.shelve(bookOf("a", "2", ""), bookOf("c", "", "egret"))
	if reply := k.syncExpecting(counts{processed: 1, removed: 1, failed: 1}); reply.Errors[0].Source != prefix+"a" {
		t.Errorf("the errors are %v", reply.Errors)
	}
	k.finds("otter", prefix+"a")
	k.finds("marten")

	k.shelve(bookOf("a", "2", "beaver"), bookOf("c", "", "egret"))
	k.expect(k.rebuild(), counts{processed: 2})

	deleted, err := k.Delete(k.Context(), address)
	must(t, err)
	if deleted.DocumentsRemoved != 2 || k.isOnDisk("beaver") {
		t.Errorf("deleted %+v", deleted)
	}
	k.syncExpecting(counts{})
}

func TestAListingThatIsNotWholeRemovesNothing(t *testing.T) {
	k := newKB(t, nil)
	address, prefix := k.shelve(bookOf("a", "1", "otter"), bookOf("b", "1", "badger"))
	k.ingestAddress(address)

	k.shelve(bookOf("a", "1", "otter"), book{Item: sdk.Item{ID: "c"}, Unlisted: true})
	k.syncExpecting(counts{unchanged: 1, failed: 1})
	k.write("shelf.json", "not JSON")
	k.syncExpecting(counts{failed: 1})
	k.rebuild()
	k.shelve(bookOf("a", "1", "otter"), bookOf("c", "1", "heron"))
	reply := k.ingestAddress(address, func(r *host.IngestRequest) { r.MaxPages = 1 })
	wantWarning(t, reply.Warnings, "--max-pages")
	k.finds("badger", prefix+"b")

	reply = k.ingestAddress(address, func(r *host.IngestRequest) { r.MaxPages = 9 })
	k.expect(reply, counts{processed: 1, unchanged: 1, removed: 1})
}

func TestAnItemDescribesItsDocuments(t *testing.T) {
	k := newKB(t, map[string]string{"a.txt": "otter in a file"})
	k.ingest(keywordsOnly, "a.txt")
	b := bookOf("../a.txt", "1", "otter on a shelf")
	b.Title = "Rivers"
	b.Date = time.Date(2021, 3, 4, 0, 0, 0, 0, time.UTC)
	b.Metadata = map[string]any{"team": "wet"}
	address, prefix := k.shelve(b)
	k.ingestAddress(address)
	k.finds("otter", "a.txt", prefix+b.ID)

	results := k.search(host.SearchRequest{Query: "otter", Source: address}).Results
	if len(results) != 1 || results[0].Document.Title != "Rivers" || results[0].Document.Date != "2021-03-04" ||
		results[0].Metadata["team"] != "wet" {
		t.Fatalf("found %+v", results)
	}
	read, err := k.Read(k.Context(), host.ReadRequest{Source: results[0].Citation})
	must(t, err)
	if read.DocID != prefix+b.ID {
		t.Errorf("%s reads %+v", results[0].Citation, read)
	}

	b.Title = "Lakes"
	k.shelve(b)
	k.syncExpecting(counts{processed: 1, unchanged: 1})
}

func TestADeletedItemStaysOutUntilItIsNamed(t *testing.T) {
	k := newKB(t, nil)
	address, prefix := k.shelve(bookOf("a", "1", "otter"), bookOf("b", "1", "badger"))
	k.ingestAddress(address)
	k.delete(prefix + "a")
	k.syncExpecting(counts{unchanged: 1})
	k.expect(k.ingestAddress(prefix+"a"), counts{processed: 1, unchanged: 1})
}

func TestAnAddressIsTheUsersOwn(t *testing.T) {
	needsFolder(t)
	k := newKB(t, map[string]string{"notes/a.txt": "otter in a file"})
	address, prefix := k.shelve(bookOf("a", "1", "otter"))
	_, err := k.assistant().tryAddress(address)
	wantCode(t, err, fault.InvalidArgument)
	_, err = k.tryAddress("nothing://here")
	wantCode(t, err, fault.InvalidArgument)
	k.ingestAddress(address)

	server := k.served("notes")
	server.finds("otter", "notes/a.txt")
	k.finds("otter", "notes/a.txt", prefix+"a")

	k.shelve(bookOf("a", "2", "badger"))
	k.assistant().rebuild()
	k.finds("otter", "notes/a.txt", prefix+"a")
}
