package gateway

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/anole/anole/host/gateway/internal/rank"
	"github.com/anole/anole/host/gateway/internal/servers"
	"github.com/anole/anole/host/gateway/internal/upstream"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/internal/fault"
)

// Until so long after the start, a request waits for servers that have never been listed.
// With no tools at all it waits longer, since an empty answer would send the model away.
const (
	listingGrace = 5 * time.Second
	firstTools   = 20 * time.Second
)

// catalog is all the known tools at one moment.
type catalog struct {
	entries []entry
	set     *rank.Set
	// pinned are the essential tools, and unpinned says why any other is not.
	pinned   []entry
	unpinned []string
	// source is the JSON of a list that was given and not gathered.
	source string
}

type entry struct {
	upstream.Tool
	// full is server__tool.
	full       string
	serverName string
	server     *upstream.Server
}

func (e entry) ranked() rank.Tool {
	return rank.Tool{Server: e.serverName, Name: e.Name, Title: e.Title, Description: e.Description, Schema: e.InputSchema}
}

// update gathers the servers' lists.
func (g *gateway) update() {
	g.updating.Lock()
	defer g.updating.Unlock()
	c := new(catalog)
	var groups []rank.Group
	for _, s := range g.servers {
		group := rank.Group{Key: s.Key}
		tools, _ := s.Tools()
		for _, t := range tools {
			e := entry{Tool: t, full: s.Name + servers.Separator + t.Name, serverName: s.Name, server: s}
			c.entries, group.Tools = append(c.entries, e), append(group.Tools, e.ranked())
		}
		groups = append(groups, group)
	}
	c.set = rank.NewSet(g.model, groups)
	g.pin(c)
	g.catalog.Store(c)
}

// await gives the servers that are being listed for the first time a moment, or until enough is known.
func (g *gateway) await(ctx context.Context, enough func(*catalog) bool) *catalog {
	tick := time.NewTicker(10 * time.Millisecond)
	defer tick.Stop()
	for _, s := range g.servers {
		for listing, waiting := s.Listing(), true; waiting; {
			c := g.catalog.Load()
			if age := time.Since(g.started); enough(c) || age > firstTools || age > listingGrace && len(c.entries) > 0 {
				break
			}
			select {
			case <-listing:
				waiting = false
			case <-ctx.Done():
				return c
			case <-tick.C:
			}
		}
	}
	return g.catalog.Load()
}

// missing says which servers' tools are not in the catalog.
func (g *gateway) missing() (warnings []string) {
	for _, s := range g.servers {
		if _, listed := s.Tools(); listed {
			continue
		} else if h := s.Health(); h.LastError != "" {
			cause, _, _ := strings.Cut(h.LastError, "\n")
			warnings = append(warnings, fmt.Sprintf("the server %s has failed, so its tools are missing: %s", s.Name, rpc.Prefix(cause, 200)))
		} else {
			warnings = append(warnings, fmt.Sprintf("the server %s is still starting, so its tools are missing; ask again shortly", s.Name))
		}
	}
	return warnings
}

// named returns the tool with a full name, or else all that have it as their own.
func (c *catalog) named(name string) (found []entry) {
	for _, e := range c.entries {
		if e.full == name {
			return []entry{e}
		} else if e.Name == name {
			found = append(found, e)
		}
	}
	return found
}

// find returns the one tool that a name fits.
func (c *catalog) find(name string) (entry, error) {
	found := c.named(name)
	switch len(found) {
	case 1:
		return found[0], nil
	case 0:
		return entry{}, fault.Fix(fault.New(fault.NotFound, "there is no tool %q", name),
			"Choose one of the options, which are the nearest names, or use discover_tools.", c.nearest(name)...)
	}
	var names []string
	for _, e := range found {
		names = append(names, e.full)
	}
	return entry{}, fault.Fix(fault.New(fault.InvalidArgument, "%q is a tool of %d servers: %s", name, len(found), strings.Join(names, ", ")), "Choose one of the options.", names...)
}

// nearest compares pairs of letters, which forgives both a typo and words in another order.
func (c *catalog) nearest(name string) (names []string) {
	pairs := func(s string) map[string]bool {
		set := map[string]bool{}
		s = "_" + strings.NewReplacer("-", "_", ".", "_", " ", "_").Replace(strings.ToLower(s[:min(len(s), 200)])) + "_"
		for i := 1; i < len(s); i++ {
			set[s[i-1:i+1]] = true
		}
		return set
	}
	wanted, likeness := pairs(name), map[string]float64{}
	for _, e := range c.entries {
		for _, theirs := range []map[string]bool{pairs(e.full), pairs(e.Name)} {
			shared := 0
			for pair := range theirs {
				if wanted[pair] {
					shared++
				}
			}
			likeness[e.full] = max(likeness[e.full], float64(shared)/float64(len(wanted)+len(theirs)))
		}
		names = append(names, e.full)
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(likeness[b], likeness[a]) })
	return names[:min(len(names), 5)]
}
