package stages

import (
	"regexp"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/sdk"
)

// An Overlap is a set of files, or of addresses, that two plugins ask for. The earlier plugin gets them.
type Overlap struct {
	Kind sdk.Kind
	// Matches are the globs or the schemes that they share.
	Matches       []string
	Winner, Loser string
}

// Overlaps lists the globs of loaders, and the schemes of sources, that are shadowed by another plugin: one that was
// installed, or that the configuration names.
type Overlaps struct {
	List []Overlap
	// used has the loaders and sources that are left with anything.
	used map[pluginName]bool
}

type pluginName struct {
	kind sdk.Kind
	name string
}

// InUse reports whether any file or address goes to a loader or a source.
func (o *Overlaps) InUse(kind sdk.Kind, name string) bool { return o.used[pluginName{kind, name}] }

// A bid is one plugin's request for the files of one glob, or for the addresses of one scheme.
type bid struct {
	pluginName
	match   string
	isStock bool
}

// Overlaps works out who gets what, in the order of [Registry.Loaders].
func (r *Registry) Overlaps(c config.Config) *Overlaps {
	overlaps := &Overlaps{used: map[pluginName]bool{}}
	// winners are the earlier bids that are not shadowed themselves. Stock plugins share their files by design, and are
	// left out.
	var winners []bid
	for _, m := range r.modules {
		for _, loader := range m.Description.Loaders {
			overlaps.used[pluginName{sdk.KindLoader, loader.Fallback}] = true
		}
	}
	// A fallback works behind other loaders, and takes no file from them.
	isFallback := func(b bid) bool { return overlaps.used[b.pluginName] }
	for _, later := range slices.DeleteFunc(r.bids(c), isFallback) {
		at := slices.IndexFunc(winners, func(earlier bid) bool { return earlier.covers(later) })
		if at >= 0 {
			overlaps.add(later.match, winners[at], later)
			continue
		}
		overlaps.used[later.pluginName] = true
		if later.isStock {
			continue
		}
		for _, earlier := range winners {
			if later.covers(earlier) {
				overlaps.add(earlier.match, earlier, later)
			}
		}
		winners = append(winners, later)
	}
	return overlaps
}

func (o *Overlaps) add(match string, winner, loser bid) {
	if winner.name == loser.name {
		return
	}
	at := slices.IndexFunc(o.List, func(known Overlap) bool {
		return known.Kind == winner.kind && known.Winner == winner.name && known.Loser == loser.name
	})
	if at < 0 {
		at = len(o.List)
		o.List = append(o.List, Overlap{Kind: winner.kind, Winner: winner.name, Loser: loser.name})
	}
	if !slices.Contains(o.List[at].Matches, match) {
		o.List[at].Matches = append(o.List[at].Matches, match)
	}
}

func (r *Registry) bids(c config.Config) (bids []bid) {
	addGlob := func(loader, glob string, isStock bool) {
		for _, alternative := range alternatives(glob) {
			bids = append(bids, bid{pluginName{sdk.KindLoader, loader}, alternative, isStock})
		}
	}
	for _, rule := range c.Loaders {
		glob := rule.String(config.KeyMatch)
		if glob != "" {
			addGlob(rule.Plugin(), glob, false)
		}
	}
	for _, m := range r.modules {
		for _, loader := range m.Description.Loaders {
			for _, glob := range loader.Match {
				addGlob(loader.Name, glob, m.Installed == nil)
			}
		}
		for _, source := range m.Description.Sources {
			for _, scheme := range source.Schemes {
				bids = append(bids, bid{pluginName{sdk.KindSource, source.Name}, scheme + ":", m.Installed == nil})
			}
		}
	}
	return bids
}

// wildcard matches the parts of a glob that stand for one character or more.
var wildcard = regexp.MustCompile(`\*\*|\*|\?|\[[^]]*\]`)

// covers reports whether b asks for all that other does: `*.gz` covers `*.tar.gz`, but not the reverse. It replaces the
// wildcards of other by bytes that only a wildcard can match, and tests that name against b.
func (b bid) covers(other bid) bool {
	if b.kind != other.kind {
		return false
	}
	if strings.EqualFold(b.match, other.match) {
		return true
	}
	name := wildcard.ReplaceAllStringFunc(other.match, func(part string) string {
		switch part {
		case "**":
			return "\x00\x00/\x00\x00"
		case "*":
			return strings.Repeat("\x00", 32)
		}
		return "\x00"
	})
	return matchesLowered(strings.ToLower(b.match), strings.ToLower(name))
}

// alternatives turns `*.{eml,mbox}` into `*.eml` and `*.mbox`. A glob with further braces stays whole, because their
// combinations could be very many.
func alternatives(glob string) []string {
	before, rest, _ := strings.Cut(glob, "{")
	choices, after, isClosed := strings.Cut(rest, "}")
	if !isClosed || strings.Contains(rest, "{") {
		return []string{glob}
	}
	var globs []string
	for choice := range strings.SplitSeq(choices, ",") {
		globs = append(globs, before+choice+after)
	}
	return globs
}
