package gateway

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/anole/anole/host/gateway/internal/rank"
	"github.com/anole/anole/host/gateway/internal/servers"
	"github.com/anole/anole/host/gateway/internal/upstream"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/internal/fault"
)

const (
	// listingGrace is how long after the gateway's start a request waits for servers that have never been listed.
	listingGrace = 5 * time.Second
	// emptyGrace replaces it while no tool at all is known, since an empty answer would make the assistant give up.
	emptyGrace = 20 * time.Second
	// maxSuggestions is the number of similar names that an error offers.
	maxSuggestions = 5
)

// A catalog holds all the known tools at one moment. It does not change once it is stored.
type catalog struct {
	entries []entry
	set     *rank.Set
	// pinned are the essential tools, which clients see in the gateway's own list.
	pinned []entry
	// pinWarnings says for each essential tool that is not pinned why it is not.
	pinWarnings []string
	// source is the JSON that the catalog was made from, if a caller of /select-tools gave it.
	source string
}

// An entry is one tool of a catalog.
type entry struct {
	upstream.Tool
	// fullName has the form server__tool.
	fullName   string
	serverName string
	server     *upstream.Server
}

func (e entry) ranked() rank.Tool {
	return rank.Tool{
		Server: e.serverName, Name: e.Name, Title: e.Title, Description: e.Description, Schema: e.InputSchema,
	}
}

// update builds a new catalog from the servers' latest lists.
func (g *gateway) update() {
	g.updating.Lock()
	defer g.updating.Unlock()
	c := new(catalog)
	var groups []rank.Group
	for _, s := range g.servers {
		group := rank.Group{Key: s.Key}
		tools, _ := s.Tools()
		for _, t := range tools {
			e := entry{Tool: t, fullName: s.Name + servers.Separator + t.Name, serverName: s.Name, server: s}
			c.entries = append(c.entries, e)
			group.Tools = append(group.Tools, e.ranked())
		}
		groups = append(groups, group)
	}
	c.set = rank.NewSet(g.model, groups)
	g.pin(c)
	g.catalog.Store(c)
}

// await returns the catalog, after waiting a while for the servers that are being listed for the first time.
// It waits no longer once isEnough is true of the catalog.
func (g *gateway) await(ctx context.Context, isEnough func(*catalog) bool) *catalog {
	mayWait := func() bool {
		c := g.catalog.Load()
		grace := listingGrace
		if len(c.entries) == 0 {
			grace = emptyGrace
		}
		return !isEnough(c) && time.Since(g.started) <= grace
	}

	tick := time.Tick(10 * time.Millisecond)
	for _, s := range g.servers {
		listed := s.Listing()
		isListed := false
		for !isListed && mayWait() {
			select {
			case <-listed:
				isListed = true
			case <-ctx.Done():
				return g.catalog.Load()
			case <-tick:
			}
		}
	}
	return g.catalog.Load()
}

// awaitAll is [gateway.await] for a caller that wants the tools of every server.
func (g *gateway) awaitAll(ctx context.Context) *catalog {
	return g.await(ctx, func(*catalog) bool { return false })
}

// missingWarnings returns a warning for each server whose tools are not in the catalog.
func (g *gateway) missingWarnings() (warnings []string) {
	const maxCause = 200
	for _, s := range g.servers {
		if _, listed := s.Tools(); listed {
			continue
		}
		lastError := s.Health().LastError
		state := "is still starting, so its tools are missing; ask again shortly"
		if lastError != "" {
			cause, _, _ := strings.Cut(lastError, "\n")
			state = "has failed, so its tools are missing: " + rpc.Prefix(cause, maxCause)
		}
		warnings = append(warnings, "the server "+s.Name+" "+state)
	}
	return warnings
}

// named returns the tool whose full name is the given one, or else all the tools that their servers call so.
func (c *catalog) named(name string) (found []entry) {
	for _, e := range c.entries {
		if e.fullName == name {
			return []entry{e}
		}
		if e.Name == name {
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
		names = append(names, e.fullName)
	}
	err := fault.New(fault.InvalidArgument, "%q is a tool of %d servers: %s",
		name, len(found), strings.Join(names, ", "))
	return entry{}, fault.Fix(err, "Choose one of the options.", names...)
}

// nearest returns the full names of the tools that are spelled most like a name. Comparing bigrams forgives both a
// typing error and words in another order.
func (c *catalog) nearest(name string) (names []string) {
	wanted := bigrams(name)
	similarity := map[string]float64{}
	for _, e := range c.entries {
		similarity[e.fullName] = max(dice(wanted, bigrams(e.fullName)), dice(wanted, bigrams(e.Name)))
		names = append(names, e.fullName)
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(similarity[b], similarity[a]) })
	return names[:min(len(names), maxSuggestions)]
}

var separators = strings.NewReplacer("-", "_", ".", "_", " ", "_")

// bigrams returns the pairs of adjacent bytes in a name, whatever its case and its separators.
func bigrams(name string) map[string]bool {
	const maxLength = 200
	name = "_" + separators.Replace(strings.ToLower(name[:min(len(name), maxLength)])) + "_"
	set := map[string]bool{}
	for i := 1; i < len(name); i++ {
		set[name[i-1:i+1]] = true
	}
	return set
}

// dice returns the Dice coefficient of two sets: 1 if they are equal, and 0 if they share nothing.
func dice(a, b map[string]bool) float64 {
	shared := 0
	for member := range a {
		if b[member] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(len(a)+len(b))
}
