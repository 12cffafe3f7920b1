package settings

import (
	"context"
	"encoding/json"
	"maps"
	"strings"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

const (
	embedderKey   = "embedder." + config.KeyPlugin
	modelKey      = "embedder." + config.KeyModel
	imageModelKey = "image_embedder." + config.KeyModel
)

// Rules decide which changes of settings one caller may make.
type Rules struct {
	Access *access.Policy
	// Defaults are what a new database starts from. They are the user's, whoever creates the database.
	Defaults config.Changes
}

// Decision is a change of settings that has been checked and not yet made.
type Decision struct {
	// Snapshot has the settings and the configuration as they will be.
	Snapshot
	// Claims are the things, such as an endpoint, that the user declares to trust by making the change.
	Claims []access.Claim
}

// InForce returns a database's configuration, with its plugins' defaults written out if they can be.
func (r Rules) InForce(s Snapshot) config.Config {
	checked, err := r.startFrom(s, nil)
	if err != nil {
		return s.Config
	}
	return checked.Config
}

// startFrom returns the configuration that changes apply to. For a new database it includes the user's defaults, except
// those for a plugin or a model that the changes replace.
func (r Rules) startFrom(s Snapshot, changes config.Changes) (*stages.Checked, error) {
	defaults := config.Changes{}
	for key, value := range r.Defaults {
		section, _, _ := strings.Cut(key, ".")
		isReplaced := changes[section+"."+config.KeyPlugin] != nil || changes[section+"."+config.KeyModel] != nil
		if s.IsNew() && !isReplaced {
			defaults[key] = value
		}
	}
	resolveModel(s, defaults, true)
	return s.Plugins.Change(s.Config, defaults)
}

// Decide returns the settings that some changes lead to, or an error if they may not be made. It stores nothing.
// If the database is about to be rebuilt, the changes need not agree with the stored vectors and pictures.
func (r Rules) Decide(ctx context.Context, now Snapshot, given map[string]any, rebuild bool) (Decision, error) {
	changes := config.Flatten(given)
	checked, err := r.apply(now, changes)
	if err != nil {
		return Decision{}, err
	}
	next := checked.Config
	if err := r.checkHarmlessToOthers(now, changes, next); err != nil {
		return Decision{}, err
	}
	if !rebuild {
		if err := checkPicturesStay(now, next); err != nil {
			return Decision{}, err
		}
		if err := checkImageEmbedder(ctx, now, checked); err != nil {
			return Decision{}, err
		}
	}
	if err := tryOut(ctx, now, next, changes); err != nil {
		return Decision{}, err
	}

	d := Decision{Snapshot: now, Claims: checked.Claims}
	d.Config = next
	d.Settings.Models = maps.Clone(d.Settings.Models)
	if now.Counts.Pictures == 0 {
		delete(d.Settings.Models, corpus.ImageSpace)
	}
	if stages.Fingerprint(now.Config.Embedder) != stages.Fingerprint(next.Embedder) {
		mustMatchStored := now.Counts.Embedded > 0 && !rebuild
		if err := checkEmbedder(ctx, now, checked, mustMatchStored); err != nil {
			return Decision{}, err
		}
		if !mustMatchStored {
			delete(d.Settings.Models, corpus.TextSpace)
			d.Settings.NoModel = ""
		}
	}
	d.Settings.Language = next.Fulltext.Language
	d.Settings.Config, err = json.Marshal(next)
	if err != nil {
		return Decision{}, fault.Invalid("Use strings, finite numbers and booleans.",
			"the settings cannot be stored: %w", err)
	}
	return d, nil
}

// apply makes the changes to the configuration, and refuses those that only the user may make.
func (r Rules) apply(now Snapshot, changes config.Changes) (*stages.Checked, error) {
	byUser := !r.Access.IsAssistant()
	resolveImageModel(now, changes, byUser)
	var defaultClaims []access.Claim
	if now.IsNew() {
		start, err := r.startFrom(now, changes)
		if err != nil {
			return nil, err
		}
		now.Config = start.Config
		defaultClaims = start.Claims
	}
	resolveModel(now, changes, byUser)
	checked, err := now.Plugins.Change(now.Config, changes)
	if err != nil {
		return nil, err
	}
	if !byUser && len(checked.Claims) > 0 {
		if model, given := changes[modelKey].(string); given {
			return nil, UnknownModel(now.Plugins, model)
		}
		return nil, fault.Invalid("Ask the user to set it with anole config set.",
			"only the user can choose %s", checked.Claims[0])
	}
	checked.Claims = append(checked.Claims, defaultClaims...)
	return checked, nil
}

// checkHarmlessToOthers applies to an assistant that sees only part of a database. It refuses any change that could
// cost the other parts their documents, captions or vectors. Only two changes cannot: switching to multimodal mode,
// and choosing a reranker.
func (r Rules) checkHarmlessToOthers(now Snapshot, changes config.Changes, next config.Config) error {
	if !r.Access.IsAssistant() || !r.Access.LeavesOut(now.Settings) {
		return nil
	}
	harmless := config.Changes{}
	for key, value := range changes {
		if key == "mode" && value == config.Multimodal || strings.HasPrefix(key, "reranker.") {
			harmless[key] = value
		}
	}
	allowed, err := r.apply(now, harmless)
	if err != nil || stages.Fingerprint(allowed.Config) == stages.Fingerprint(next) {
		return err
	}
	return fault.Invalid("Leave the mode and the model out, or ask the user to change them at the command line.",
		"only the user can change these settings, because they also hold for folders that this server does not see")
}

// checkPicturesStay refuses a configuration under which the stored pictures or their vectors would be of no use.
func checkPicturesStay(now Snapshot, next config.Config) error {
	if now.Config.Mode == config.Multimodal && next.Mode != config.Multimodal && now.Counts.Documents > 0 {
		err := fault.New(fault.ModeMismatch, "the database is multimodal, and text mode would drop its pictures")
		return fault.Fix(err, "Keep the stored mode, or rebuild the database in the new one.",
			"Leave the mode out",
			"Ingest with --force-rebuild (force_rebuild over MCP)",
			"Use another database with --db")
	}
	stored, bound := now.Settings.Models[corpus.ImageSpace]
	if !bound || now.Counts.Pictures == 0 || next.ImageEmbedder.Plugin() == config.NoEmbedder {
		return nil
	}
	name := ReportedModel(next)
	if name != stored.Name && name != ReportedModel(now.Config) {
		return stages.Mismatch(stored, sdk.Model{Name: name})
	}
	return nil
}
