package plan

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/sdk"
)

var stamp = backend.Stamp{Size: 3, Modified: 7, Changed: 8, Device: 1}

// state is one item, its record and the settings. Each case changes some of an indexed file that is up to date.
type state struct {
	item     source.Item
	old      *backend.File
	settings Settings
	content  Content
}

func upToDate() *state {
	fingerprint := func(f *backend.File) string { return fmt.Sprint(f.Metadata) }
	return &state{
		item: source.Item{ID: "d/a.md", Version: stamp, Details: &source.Details{Reason: "a reason"}},
		old: &backend.File{
			Source: "d/a.md", Status: backend.StatusIndexed, Stamp: stamp, Hash: "h",
			Fingerprint: "map[]", Screened: true, Keys: []uint64{1},
		},
		settings: Settings{Mode: "text", MaxSize: 10, Fingerprint: fingerprint},
		content:  Content{Version: stamp, Hash: "h"},
	}
}

type change = func(*state)

// with returns the state of an up-to-date file after some changes.
func with(changes ...change) *state {
	s := upToDate()
	for _, c := range changes {
		c(s)
	}
	return s
}

func verdict(v source.Verdict) change { return func(s *state) { s.item.Verdict = v } }

func status(status backend.Status) change { return func(s *state) { s.old.Status = status } }

func failed(code sdk.Code) change {
	return func(s *state) {
		s.old.Status = backend.StatusFailed
		s.old.Problem = &sdk.Error{Code: code}
	}
}

// origins makes the database a cluster's, in which this machine is "here", and says which machines have the file.
func origins(names ...backend.Name) change {
	return func(s *state) {
		s.settings.Home = location.Home{Origin: "here"}
		s.old.Origins = names
	}
}

func withMetadata(s *state) { s.item.Metadata = map[string]any{"a": 1} }
func isNew(s *state)        { s.old = nil }
func touched(s *state)      { s.item.Version.Changed++ }
func edited(s *state)       { s.content.Hash = "other" }
func noDocuments(s *state)  { s.old.Keys = nil }
func named(s *state) {
	s.item.Named = true
	s.item.Revive = true
}
func hasKey(s *state) { s.content.HasPrivateKey = true }
func reread(s *state) { s.settings.Reread = true }
func deleted(s *state) {
	s.old.Status = backend.StatusDeleted
	s.old.Keys = nil
}

func listing(root *source.Root, items ...source.Item) *source.Listing {
	return &source.Listing{Items: items, RootOf: func(string) *source.Root { return root }}
}

func kinds(l *source.Listing, records []*backend.File, s Settings) (all []Kind) {
	stored := func(yield func(*backend.File, error) bool) {
		for _, f := range records {
			yield(f, nil)
		}
	}
	_ = Actions(l, stored, s, func(action Action) { all = append(all, action.Kind) })
	return all
}

func TestActionForAListedItem(t *testing.T) {
	const none = Kind(99)
	for name, c := range map[string]struct {
		state *state
		want  Kind
	}{
		"unchanged":             {with(), Keep},
		"new":                   {with(isNew), Read},
		"touched":               {with(touched), Read},
		"in a rebuild":          {with(reread), Read},
		"other plugins":         {with(func(s *state) { s.old.Fingerprint = "other" }), Read},
		"a root's metadata":     {with(withMetadata), Keep},
		"new metadata":          {with(withMetadata, func(s *state) { s.item.ReplaceMetadata = true }), Read},
		"read in another mode":  {with(func(s *state) { s.old.Mode = "multimodal" }), Read},
		"never screened":        {with(func(s *state) { s.old.Screened = false }), Read},
		"named, not screened":   {with(named, func(s *state) { s.old.Screened = false }), Keep},
		"empty":                 {with(status(backend.StatusEmpty), noDocuments), Keep},
		"unread":                {with(status(backend.StatusUnread), noDocuments), Read},
		"a key":                 {with(status(backend.StatusSecret), noDocuments), Keep},
		"a key, named":          {with(status(backend.StatusSecret), noDocuments, named), Read},
		"unreachable, and back": {with(status(backend.StatusUnreachable)), UpdateRecord},
		"a hidden page":         {with(isNew, func(s *state) { s.item.OnlyIfStored = true }), none},

		"damaged":                 {with(failed(sdk.Damaged)), Keep},
		"its loader crashed":      {with(failed(sdk.Failed)), Read},
		"encrypted, and has text": {with(failed(sdk.Encrypted)), Read},
		"the limit has risen":     {with(failed(sdk.TooLarge), func(s *state) { s.old.Hash = "" }), Read},

		"deleted":                       {with(deleted), Keep},
		"deleted, in a rebuild":         {with(deleted, reread), Keep},
		"deleted, and named":            {with(deleted, named), Read},
		"deleted, and skipped":          {with(deleted, verdict(source.Skipped)), none},
		"deleted by the user, not back": {with(deleted, named, func(s *state) { s.settings.Assistant = true }), Keep},

		"skipped":                 {with(verdict(source.Skipped)), Withdraw},
		"skipped, never stored":   {with(verdict(source.Skipped), isNew), none},
		"out of reach":            {with(verdict(source.Unreachable)), UpdateRecord},
		"its loader is gone":      {with(verdict(source.NoLoader)), none},
		"no loader, never stored": {with(verdict(source.NoLoader), isNew), UpdateRecord},
		"a loader has come":       {with(status(backend.StatusNoLoader), noDocuments), Read},
		"no loader, and edited":   {with(verdict(source.NoLoader), touched), UpdateRecord},

		"another machine has it too":  {with(origins("there")), UpdateRecord},
		"skipped here, wanted there":  {with(origins("here", "there"), verdict(source.Skipped)), UpdateRecord},
		"skipped here, another's own": {with(origins("there"), verdict(source.Skipped)), none},
	} {
		var records []*backend.File
		if c.state.old != nil {
			records = append(records, c.state.old)
		}
		got := append(kinds(listing(new(source.Root), c.state.item), records, c.state.settings), none)
		if got[0] != c.want || len(got) > 2 {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestActionForARecordThatIsNotListed(t *testing.T) {
	folder := func(id string, v source.Verdict) source.Listing {
		return source.Listing{Folders: map[string]source.Item{id: {Verdict: v, Details: new(source.Details)}}}
	}
	emptyOn := func(device uint64) source.Listing {
		return source.Listing{EmptyFolders: map[string]uint64{"d": device}}
	}
	for name, c := range map[string]struct {
		records int
		emptied bool
		listing source.Listing
		want    Kind
	}{
		"gone":                          {records: 30, want: Remove},
		"a few, from an emptied folder": {records: 9, emptied: true, want: Remove},
		"many, from an emptied folder":  {records: 10, emptied: true, want: UpdateRecord},
		"in a skipped folder": {
			records: 10, emptied: true, listing: folder("d", source.Skipped), want: Withdraw,
		},
		"beside a skipped folder":     {records: 1, listing: folder("d/0", source.Skipped), want: Remove},
		"below an unreachable folder": {records: 1, listing: folder(".", source.Unreachable), want: UpdateRecord},
		"under an empty folder":       {records: 1, listing: emptyOn(stamp.Device), want: Remove},
		"under an empty mount point":  {records: 1, listing: emptyOn(stamp.Device + 1), want: UpdateRecord},
	} {
		var records []*backend.File
		for i := range c.records {
			record := upToDate().old
			record.Source = fmt.Sprintf("d/%02d.md", i)
			records = append(records, record)
		}
		c.listing.RootOf = listing(&source.Root{Emptied: c.emptied}).RootOf
		got := kinds(&c.listing, records, upToDate().settings)
		if !slices.Equal(got, slices.Repeat([]Kind{c.want}, c.records)) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
	got := kinds(listing(nil), []*backend.File{upToDate().old}, upToDate().settings)
	if got != nil {
		t.Errorf("a record that the listing does not cover: got %v", got)
	}
}

func TestMovedPageGivesUpItsIDFirst(t *testing.T) {
	s := upToDate()
	s.old.DocID = "site:/a"
	s.item.DocID = "site:/a"
	s.item.ID = "d/z.md"
	got := kinds(listing(new(source.Root), s.item), []*backend.File{s.old}, s.settings)
	if !slices.Equal(got, []Kind{Withdraw, Read}) {
		t.Errorf("got %v", got)
	}
}

func TestWhatFollowsFromTheBytes(t *testing.T) {
	problem := func(code sdk.Code) change {
		return func(s *state) { s.content = Content{Problem: &sdk.Error{Code: code}} }
	}
	for name, c := range map[string]struct {
		state  *state
		want   Kind
		status backend.Status
	}{
		"only touched":                  {with(touched), UpdateRecord, backend.StatusIndexed},
		"unreachable, and only touched": {with(status(backend.StatusUnreachable)), UpdateRecord, backend.StatusIndexed},
		"edited":                        {with(edited), Load, backend.StatusIndexed},
		"the same, in a rebuild":        {with(reread), Load, backend.StatusIndexed},
		"unreadable":                    {with(problem("unreadable")), UpdateRecord, backend.StatusFailed},
		"encrypted":                     {with(problem(sdk.Encrypted)), Withdraw, backend.StatusFailed},
		"a key that was indexed":        {with(hasKey), Withdraw, backend.StatusSecret},
		"a key that the user names":     {with(hasKey, edited, named), Load, backend.StatusIndexed},
		"deleted, and touched":          {with(deleted), UpdateRecord, backend.StatusDeleted},
		"deleted, and unreadable":       {with(deleted, problem("unreadable")), UpdateRecord, backend.StatusDeleted},
		"deleted, and edited":           {with(deleted, edited), Load, backend.StatusDeleted},
		"another machine's":             {with(origins("there"), edited), Refuse, backend.StatusIndexed},
		"both machines', edited":        {with(origins("here", "there"), edited), Load, backend.StatusIndexed},
	} {
		s := c.state
		got, record := DecideOpened(Action{Kind: Read, Item: &s.item, Old: s.old}, s.content, s.settings)
		if got != c.want || record.Status != c.status {
			t.Errorf("%s: got %v and %s, want %v and %s", name, got, record.Status, c.want, c.status)
		}
	}
}

func TestDeletionOfUnknownOriginIsTheUsers(t *testing.T) {
	s := with(named, func(s *state) { s.settings.Assistant = true })
	s.old.Status = ""
	s.old.Keys = nil
	if err := json.Unmarshal([]byte(`{"deleted": true}`), s.old); err != nil {
		t.Fatal(err)
	}
	got := kinds(listing(new(source.Root), s.item), []*backend.File{s.old}, s.settings)
	if !slices.Equal(got, []Kind{Keep}) {
		t.Errorf("got %v", got)
	}
}
