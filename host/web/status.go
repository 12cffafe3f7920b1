package web

import (
	"net/http"
	"net/netip"

	"github.com/anole/anole/host"
)

// maxUnread is how many failed files are listed, and how many skipped ones.
const maxUnread = 1000

type status struct {
	Databases []database `json:"databases"`
	Indexing  indexing   `json:"indexing"`
}

type database struct {
	*host.Stats
	// Revision tells the page when to ask again for what it shows.
	Revision string        `json:"revision"`
	Plugins  []host.Plugin `json:"plugins"`
}

// status is asked for every second or so, and takes the same time whatever the size of the database.
func (a *api) status(r *http.Request) (*status, error) {
	reply := &status{Indexing: a.monitor.current()}
	for _, engine := range a.engines {
		// The revision is read first, so that a change between the two calls shows in the next reply.
		revision, err := engine.Revision(r.Context())
		if err != nil {
			return nil, err
		}
		stats, err := engine.Stats(r.Context())
		if err != nil {
			return nil, err
		}
		plugins, err := engine.Plugins(r.Context())
		if err != nil {
			return nil, err
		}
		reply.Databases = append(reply.Databases, database{Stats: stats, Revision: revision, Plugins: plugins})
	}
	return reply, nil
}

// facets returns those of each database.
func (a *api) facets(r *http.Request) ([]*host.Facets, error) {
	var all []*host.Facets
	for _, engine := range a.engines {
		facets, err := engine.Facets(r.Context())
		if err != nil {
			return nil, err
		}
		all = append(all, facets)
	}
	return all, nil
}

type unread struct {
	Failed  unreadFiles `json:"failed"`
	Skipped unreadFiles `json:"skipped"`
	// IsWithheld is true if the visitor is not told the names of skipped files.
	IsWithheld bool `json:"withheld"`
}

type unreadFiles struct {
	Files []host.UnreadFile `json:"files,omitempty"`
	Total int               `json:"total"`
}

func (u *unreadFiles) add(file host.UnreadFile) {
	u.Total++
	if len(u.Files) < maxUnread {
		u.Files = append(u.Files, file)
	}
}

// unread lists the files that have failed or were skipped. The skipped ones include those that the user has chosen
// not to share, so they are named only to a browser on this machine.
func (a *api) unread(r *http.Request) (*unread, error) {
	reply := &unread{IsWithheld: !a.isLocal(r)}
	for _, engine := range a.unconfined {
		files, err := engine.Unread(r.Context())
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			switch {
			case file.HasFailed:
				reply.Failed.add(file)
			case !reply.IsWithheld:
				reply.Skipped.add(file)
			}
		}
	}
	return reply, nil
}

func (a *api) isLocal(r *http.Request) bool {
	visitor, err := netip.ParseAddrPort(r.RemoteAddr)
	return err == nil && visitor.Addr().IsLoopback() && !a.hasOtherNames
}
