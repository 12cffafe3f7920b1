package enrich

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// model is the plugin behind an enricher, and what one run has learnt of it.
type model struct {
	kind sdk.Kind
	// space is the vector space that the model's vectors lie in, or "" if it makes none.
	space  string
	warn   func(string)
	stores *stores

	plugins *stages.Registry
	// choice identifies the configuration that the plugin was last chosen by.
	choice string
	// stage is nil if the database has no such plugin, or if the run has given up on it. Failure then says why.
	stage   *stages.Stage
	failure error
	// identity is the model that made the stored vectors or, if there are none, the one that the plugin has reported.
	// It is nil until either is known.
	identity *sdk.Model
}

// choose selects the plugin that a database's settings ask for. A failure is forgotten only if the choice has changed.
func (m *model) choose(now settings.Snapshot, choice config.Stage) {
	m.plugins = now.Plugins
	m.identity = nil
	if stored, known := now.Settings.Models[m.space]; known {
		m.identity = &stored
	}
	fingerprint := stages.Fingerprint(choice, now.Settings.Modules)
	if fingerprint == m.choice {
		return
	}

	m.choice = fingerprint
	m.stage = nil
	m.failure = nil
	if choice.Plugin() == "" || choice.Plugin() == config.NoEmbedder {
		return
	}
	m.stage, m.failure = now.Plugins.Resolve(m.kind, choice)
	if m.stage != nil {
		m.warn(m.stage.Warning)
		// A new run tries again for a model that an earlier one could not get.
		m.plugins.ForgetFailure(m.stage)
	}
}

func (m *model) giveUp(cause error) {
	m.stage = nil
	m.failure = cause
}

// Prepare implements [Enricher]. A model other than the one that made the stored vectors stops the run.
func (m *model) Prepare(ctx context.Context, wait bool) (ready bool, err error) {
	if m.stage == nil {
		return false, nil
	}
	identity, err := m.plugins.Ready(ctx, m.stage, wait)
	if ctx.Err() != nil || errors.Is(err, stages.ErrDownloading) {
		return false, cmp.Or(ctx.Err(), err)
	}
	if err == nil && m.space == corpus.ImageSpace && !identity.Images {
		err = sdk.Errorf(sdk.InvalidSettings, "the embedder %s takes no pictures", m.stage.Name)
	}
	if err != nil {
		m.giveUp(err)
		return false, nil
	}

	if m.identity == nil || m.space == "" {
		m.identity = &identity
	}
	if err := stages.Mismatch(*m.identity, identity); err != nil {
		return false, err
	}
	// A database that has no sample of its model gets one with its next vectors.
	m.identity.Sample = cmp.Or(m.identity.Sample, identity.Sample)
	return true, nil
}

// hashOf identifies an input together with the model that reads it.
func (m *model) hashOf(in sdk.Input) corpus.InputHash {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q%s", m.identity.ID, in.Context, in.Text))
	return corpus.InputHash(sum[:len(corpus.InputHash{})])
}

// storedVectors returns the vectors that stored chunks already have for any of the inputs. It overwrites the slice.
func (s *stores) storedVectors(
	ctx context.Context, inputs []corpus.InputHash,
) (map[corpus.InputHash][][]float32, error) {
	found := map[corpus.InputHash][][]float32{}
	databases := []backend.Viewer{s.current}
	if s.reuseVectors {
		databases = append(databases, s.previous)
	}
	for _, db := range databases {
		inputs = slices.DeleteFunc(inputs, func(input corpus.InputHash) bool { return found[input] != nil })
		if len(inputs) == 0 {
			break
		}
		err := db.View(ctx, func(db backend.Reader) error {
			if err := db.Prefetch(backend.Wanted{Inputs: inputs}); err != nil {
				return err
			}
			for _, input := range inputs {
				vectors, err := db.Vectors(input)
				if err != nil {
					return err
				}
				found[input] = vectors
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// stores are the databases in which to look for vectors and captions that need not be made again.
type stores struct {
	// current is the database that is being written.
	current backend.Viewer
	// inventory is that of current.
	inventory *Inventory
	// previous is the database that a rebuild replaces, or nil. Its vectors are used only with reuseVectors.
	previous     backend.Viewer
	reuseVectors bool
}
