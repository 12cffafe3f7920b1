package ingest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

const (
	// A call to a fallback may take timePerPage for each incomplete page, for up to maxTimedPages of them.
	timePerPage   = 5 * time.Minute
	maxTimedPages = 100_000
)

// errPostponed is the reason that a record gives for its unread pages until the fallback has had its turn.
var errPostponed = errors.New("they are read after the other files, or else by the next sync")

// withFallback returns the result that counts for an input. If the first loader has left pages unread, as in a scanned
// PDF, that is the result of the loader's fallback, such as OCR, whether new or stored. It notes in the record what the
// fallback has done, and postpones the entry if the fallback is to run later.
func (l *loader) withFallback(ctx context.Context, in *input, stage *stages.Stage, first wire.Loaded) wire.Loaded {
	pages := incompletePages(first)
	if pages == 0 || stage.Fallback == "" || stage.RecordStart != nil {
		return first
	}

	e := in.entry
	name := in.path() + in.extension
	fallback := l.loaders.Fallback(stage.Fallback, name)
	state := backend.Fallback{
		Loader: stage.Fallback,
		Key:    in.key,
		Name:   strings.TrimPrefix(name, e.Record.Source),
		Hash:   fmt.Sprintf("%.16x", sha256.Sum256(in.data)),
	}
	defer func() { e.Record.Fallbacks = append(e.Record.Fallbacks, state) }()
	if fallback.Off != "" {
		return withUnreadPages(first, errors.New(fallback.Off))
	}

	fingerprint := l.fallbackFingerprint(&e.Record, name, fallback)
	last := l.lastFallback(ctx, e, state)
	isReusable := last.Fingerprint == fingerprint
	isDue := l.rereads || l.canDoMore(ctx, fallback, fingerprint, last.Fallback)

	// If the fallback gives no new result, obstacle says why.
	var obstacle error
	if isDue || !isReusable {
		var abilities []string
		abilities, obstacle = l.inspect(ctx, fallback)
		// Bytes that have no file cannot be opened again, so they are never postponed.
		if obstacle == nil && !l.callsFallbacks && !e.Item.Once {
			e.isPostponed = true
			obstacle = errPostponed
		}
		if obstacle == nil {
			result := l.callFallback(ctx, fallback.Stage, sdk.File{Name: name, Data: in.data}, pages)
			if !isTransient(result.Err) {
				state = withResult(state, result, fingerprint, abilities)
				return better(first, result)
			}
			obstacle = result.Err
		}
	}

	// There is no new result, so a stored one is used if it was made with the same plugins and settings.
	switch {
	case isReusable && last.Problem != nil:
		state = last.Fallback
		return better(first, wire.Loaded{Err: last.Problem})
	case isReusable:
		state = last.Fallback
		// The text may have been stored while the file was named, and so have a private key.
		stored := sdk.Document{Key: last.Key, Text: last.document.Text}
		if in.screen(stage, stored) {
			e.reuse(last)
		}
		return wire.Loaded{}
	case last.document != nil, e.predatesFallbacks() && fallback.IsChosen:
		// The stored text is worth more than a new reading without those pages, so the file fails and keeps it.
		e.fail(sdk.Errorf(sdk.Unavailable, "some of its pages cannot be read again yet: %v", obstacle))
		return wire.Loaded{}
	}
	return withUnreadPages(first, obstacle)
}

// incompletePages counts the pages that a loader has not read in full.
func incompletePages(result wire.Loaded) (pages int) {
	if refusal, ok := errors.AsType[*sdk.Error](result.Err); ok {
		pages = refusal.IncompletePages
	}
	for _, doc := range result.Documents {
		pages += doc.IncompletePages
	}
	return min(max(pages, 0), maxTimedPages)
}

// withUnreadPages adds to a loader's result the reason why its incomplete pages stay unread.
func withUnreadPages(first wire.Loaded, cause error) wire.Loaded {
	if first.Err != nil {
		return wire.Loaded{Err: sdk.Errorf(stages.CodeOf(first.Err), "%v; %v", first.Err, cause)}
	}
	doc := &first.Documents[0]
	doc.Warnings = append(doc.Warnings, fmt.Sprintf("those pages are not read: %v", cause))
	return first
}

// better returns a fallback's result, unless it has failed where the first loader gave some text.
func better(first, result wire.Loaded) wire.Loaded {
	if result.Err != nil && first.Err == nil {
		return withUnreadPages(first, result.Err)
	}
	return result
}

// withResult returns the state of an input for which a fallback has given its final answer.
func withResult(state backend.Fallback, result wire.Loaded, fingerprint string, abilities []string) backend.Fallback {
	state.Fingerprint = fingerprint
	state.IsIncomplete = incompletePages(result) > 0
	if state.IsIncomplete {
		state.Abilities = strings.Join(abilities, "\n")
	}
	if result.Err != nil {
		state.Problem = problemOf(result.Err)
	}
	return state
}

func (l *loader) callFallback(ctx context.Context, stage *stages.Stage, file sdk.File, pages int) wire.Loaded {
	l.warn(stage.Warning)
	plugin := stage.Plugin
	plugin.Limits.LeastTime += time.Duration(pages) * timePerPage
	return l.plugins.LoadOne(ctx, plugin, file)
}

// inspect returns what a fallback can read on this machine, or why it cannot run. Each fallback is asked only once.
func (l *loader) inspect(ctx context.Context, fallback stages.LoaderRule) ([]string, error) {
	answer, isKnown := l.inspections[fallback.Fingerprint]
	if !isKnown {
		status, err := l.plugins.Prepare(ctx, fallback.Plugin, sdk.KindLoader, sdk.Inspect)
		answer = inspection{status.Abilities, err}
		l.inspections[fallback.Fingerprint] = answer
	}
	return answer.abilities, answer.err
}

// canDoMore reports whether a fallback can do more for a file or a part than it did last time, as when OCR has gained a
// language. The fingerprint identifies the plugins and settings that it would run with now.
func (l *loader) canDoMore(
	ctx context.Context, fallback stages.LoaderRule, fingerprint string, last backend.Fallback,
) bool {
	isSameFingerprint := last.Fingerprint == fingerprint
	// Inspecting starts a worker, so it is avoided if the answer is clear.
	if isSameFingerprint && !last.IsIncomplete {
		return false
	}
	abilities, err := l.inspect(ctx, fallback)
	if err != nil {
		return false
	}
	// An ability that has gone is no reason to read again: the result could only be worse.
	known := strings.Split(last.Abilities, "\n")
	isNew := func(ability string) bool { return !slices.Contains(known, ability) }
	return !isSameFingerprint || slices.ContainsFunc(abilities, isNew)
}

// isFallbackDue reports whether a fallback can do more for a file that is otherwise up to date.
func (l *loader) isFallbackDue(ctx context.Context, f *backend.File) bool {
	if f.Status == backend.StatusDeleted {
		return false
	}
	return slices.ContainsFunc(f.Fallbacks, func(last backend.Fallback) bool {
		name := f.Source + last.Name
		fallback := l.loaders.Fallback(last.Loader, name)
		return fallback.Off == "" && l.canDoMore(ctx, fallback, l.fallbackFingerprint(f, name, fallback), last)
	})
}
