package crawl

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/anole/anole/host/internal/progress"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

const (
	// batchSteps is how many cursors go into one call.
	batchSteps = 16
	// maxListingBytes bounds the memory of a listing's cursors and items.
	maxListingBytes = 512 << 20
	// entryBytes is about what a cursor or an item takes besides its strings.
	entryBytes  = 128
	maxWarnings = 20
)

// Earlier is what is remembered of the last listing. It is zero for the first.
type Earlier struct {
	// Known and Complete are as in [sdk.ListRequest].
	Known    map[string]string
	Complete bool
	// Revisit is the [Listing.Revisit] of the last listing.
	Revisit []sdk.Cursor
}

// Listing is all that the steps of a source have returned.
type Listing struct {
	// Items are in the order in which they were found. Of two with one ID, the first is kept.
	Items    []sdk.Item
	Warnings []string
	// Failures are the steps that failed.
	Failures []Failure
	// CutShort says why some cursors were not visited, or is "". AtLimit says that the reason is [Options.MaxItems].
	CutShort string
	AtLimit  bool
	// Revisit has the cursors that the source wants visited in the next listing.
	Revisit []sdk.Cursor
}

// Failure is the error of one step. The cursor of the first step is "".
type Failure struct {
	Cursor string
	Err    error
}

// IsWhole reports whether the source has nothing besides the items.
func (l *Listing) IsWhole() bool { return len(l.Failures) == 0 && l.CutShort == "" }

// lister makes one listing, breadth first.
type lister struct {
	*Crawler
	out   Listing
	queue []sdk.Cursor
	// seenCursors has the names of the cursors so far, and seenItems the IDs of the items.
	seenCursors, seenItems map[string]bool
	// emptySteps counts the steps that gave no new item, and size the bytes that the listing holds.
	emptySteps, size int
}

// List follows a source's cursors until none is left or a limit is reached. It fails if no step can succeed.
func (c *Crawler) List(ctx context.Context, earlier Earlier) (*Listing, error) {
	l := &lister{Crawler: c, seenCursors: map[string]bool{}, seenItems: map[string]bool{}}
	first := sdk.ListRequest{Address: c.address, Known: earlier.Known, Complete: earlier.Complete, Web: &sdk.Web{}}
	if err := l.visit(ctx, []sdk.ListRequest{first}); err != nil {
		return nil, err
	}
	if earlier.Complete && l.out.IsWhole() {
		l.enqueue(earlier.Revisit)
	}
	for len(l.queue) > 0 && !l.isOverLimit() {
		progress.Report(ctx, progress.Progress{Task: "listing " + c.address, Done: int64(len(l.out.Items))})
		// A step mostly gives one item, and one more than the limit shows that there are more.
		count := min(batchSteps, len(l.queue), c.maxItems+1-len(l.out.Items))
		steps := make([]sdk.ListRequest, count)
		for i, cursor := range l.queue[:count] {
			steps[i] = sdk.ListRequest{Address: c.address, Cursor: cursor, Web: &sdk.Web{}}
		}
		l.queue = l.queue[count:]
		if err := l.visit(ctx, steps); err != nil {
			return nil, err
		}
	}
	// A plugin may have ignored that its requests were refused, and returned a listing that looks whole.
	stopped := c.stopped()
	if fault.Is(stopped, fault.InvalidArgument) {
		return nil, stopped
	}
	if stopped != nil {
		l.out.CutShort = cmp.Or(l.out.CutShort, stopped.Error())
	}
	return &l.out, nil
}

// stopped returns why nothing more is fetched, or nil.
func (c *Crawler) stopped() error {
	if c.origin == nil {
		return nil
	}
	return c.origin.Stopped()
}

func (l *lister) visit(ctx context.Context, steps []sdk.ListRequest) error {
	results, err := exchange[sdk.ListRequest, wire.Listed]{
		call:   l.caller.List,
		webOf:  func(r sdk.ListRequest) *sdk.Web { return r.Web },
		wanted: func(result wire.Listed) []sdk.Request { return result.Fetch },
		failed: func(err error) wire.Listed { return wire.Listed{Err: err} },
	}.run(ctx, l.Crawler, steps)
	for i, result := range results {
		before := len(l.out.Items)
		l.add(steps[i].Cursor, result)
		if len(l.out.Items) == before {
			l.emptySteps++
		}
	}
	return err
}

func (l *lister) add(cursor sdk.Cursor, result wire.Listed) {
	if result.Err != nil {
		l.out.Failures = append(l.out.Failures, Failure{printable(cursor.Name), result.Err})
		return
	}
	for _, item := range result.Items {
		if l.seenItems[item.ID] {
			continue
		}
		if len(l.out.Items) == l.maxItems {
			l.out.CutShort = fmt.Sprintf("it has more than the limit of %d pages", l.maxItems)
			l.out.AtLimit = true
			break
		}
		l.seenItems[item.ID] = true
		l.size += entryBytes + len(item.ID) + len(item.Version) + len(item.Title) + len(fmt.Sprint(item.Metadata))
		l.out.Items = append(l.out.Items, item)
	}
	l.enqueue(result.Next)
	if result.Revisit && cursor.Name != "" {
		l.out.Revisit = append(l.out.Revisit, cursor)
	}
	for _, warning := range result.Warnings {
		warning = printable(warning)
		if len(l.out.Warnings) < maxWarnings && !slices.Contains(l.out.Warnings, warning) {
			l.out.Warnings = append(l.out.Warnings, warning)
		}
	}
}

func (l *lister) enqueue(cursors []sdk.Cursor) {
	for _, cursor := range cursors {
		if !l.seenCursors[cursor.Name] {
			l.seenCursors[cursor.Name] = true
			l.size += entryBytes + len(cursor.Name) + len(cursor.State)
			l.queue = append(l.queue, cursor)
		}
	}
}

// isOverLimit reports whether the listing must end, and notes why.
func (l *lister) isOverLimit() bool {
	// Some steps rightly give no item, such as dead links and tables of contents. A plugin that makes up cursors
	// without end gives nothing but such steps.
	maxEmptySteps := 100 + 2*min(l.maxItems, 50_000)
	switch {
	case l.out.CutShort != "":
	case l.stopped() != nil:
		l.out.CutShort = l.stopped().Error()
	case l.emptySteps > maxEmptySteps:
		l.out.CutShort = fmt.Sprintf("over %d of its links or cursors led to nothing new", maxEmptySteps)
		l.out.AtLimit = true
	case l.size > maxListingBytes:
		l.out.CutShort = fmt.Sprintf("its listing takes over %d MB", maxListingBytes>>20)
	}
	return l.out.CutShort != ""
}

// printable shortens a plugin's text and blanks its control characters, so that it cannot flood or drive a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, fmt.Sprintf("%.1000s", text))
}
