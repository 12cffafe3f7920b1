package host

import "context"

// Config returns the database's settings, or the defaults if there is no
// database yet, in the form that [IngestRequest.Settings] takes.
func (e *Engine) Config(ctx context.Context) (map[string]any, error) {
	s, err := e.stored(ctx)
	if err != nil {
		return nil, err
	}
	c := e.rules().InForce(s)
	return c.Table(), nil
}
