package host

import (
	"slices"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/place"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
	"github.com/anole/anole/sdk"
)

// Confine returns the same engine as a model may use it. A model is not the
// user: it has files read only under the given roots, the paths that the user
// ingested and the working folder (unless that is / or the home folder), and
// it can choose only stock models. Closing either engine closes both.
func (e *Engine) Confine(roots ...string) *Engine {
	confined := *e
	confined.confined, confined.roots = true, nil
	for _, root := range roots {
		confined.roots = append(confined.roots, userpath.Real(root))
	}
	if wd, usable := place.WorkingFolder(); usable {
		confined.roots = append(confined.roots, wd)
	}
	return &confined
}

// allowedRoots are the real paths under which a confined engine reads.
func (e *Engine) allowedRoots(s backend.Settings) []string {
	roots := slices.Clone(e.roots)
	for _, root := range e.home.Roots(s) {
		if path := e.rootPath(root); root.ByUser && e.trust.MayRead(path) && !slices.Contains(roots, path) {
			roots = append(roots, path)
		}
	}
	return roots
}

func (e *Engine) rootPath(root backend.Root) string {
	return userpath.Real(e.home.Path(string(root.Source)))
}

func outsideRoots(path string, roots []string) error {
	return fault.Fix(fault.New(fault.OutsideRoots, "%s is outside the folders that this server may read", path),
		"Use a path under one of the options, or ask the user to start the server with --root DIR.", roots[:min(len(roots), 20)]...)
}

// checkConfined refuses the changes that only the user may make.
func (e *Engine) checkConfined(changes config.Changes, checked *stages.Checked) error {
	if e.confined && len(checked.Claims) > 0 {
		if model, ok := changes[modelKey].(string); ok {
			return e.unknownModel(model)
		}
		return fault.Invalid("Ask the user to set it with anole config set.", "only the user can choose %s", checked.Claims[0])
	}
	return nil
}

func (e *Engine) unknownModel(name string) error {
	return fault.Fix(fault.New(fault.ModelValidation, "%q is not a stock model", name),
		"Choose one of the options. The user can give any other with --model at the command line.", e.modelNames()...)
}

func (e *Engine) modelNames() (names []string) {
	for _, info := range e.plugins.Plugins(sdk.KindEmbedder) {
		for _, m := range info.Models {
			names = append(names, m.Name)
		}
	}
	return names
}
