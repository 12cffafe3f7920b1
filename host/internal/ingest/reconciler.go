package ingest

import "github.com/anole/anole/host/internal/plan"

// A reconciler is the state of [run.reconcile] that lasts from one turn with the lease to the next.
type reconciler struct {
	*run
	job job
	// done has the IDs that have been dealt with and reported.
	done map[string]bool
	// read counts the items among them that were opened.
	read int
}

// newLoader returns a loader for the present settings.
func (c *reconciler) newLoader() (*loader, error) {
	l, err := newLoader(c.now, c.Access, c.report.warn)
	if err != nil {
		return nil, err
	}
	l.stored = c.DB
	// Nobody searches a draft, so a rebuild gains nothing by putting slow files last.
	l.callsFallbacks = c.isRebuilding()
	l.rereads = c.isRebuilding()
	return l, nil
}

func (c *reconciler) rules(l *loader) plan.Settings {
	return plan.Settings{
		Home:        c.Access.Home,
		Fingerprint: l.fingerprint,
		Mode:        c.now.Config.Mode,
		MaxSize:     c.now.Config.MaxFileSize(),
		Reread:      c.isRebuilding(),
		Assistant:   c.Access.IsAssistant(),
	}
}
