package onnx

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"sync"

	"github.com/anole/anole/plugins/onnx/internal/clip"
	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/plugins/onnx/internal/hub"
	"github.com/anole/anole/plugins/onnx/internal/ort"
	"github.com/anole/anole/sdk"
)

func clipEmbedder() sdk.Embedder {
	models := []sdk.KnownModel{
		knownCLIP("clip-vit-base-patch32", "Pictures and English words in one space"),
		knownCLIP("clip-vit-base-patch16", "The same, with finer detail; about four times slower on pictures"),
	}
	settings := []sdk.Setting{{
		Name: "model", Type: sdk.String, Default: models[0].Name, NeedsTrust: true,
		Description: "The name of a CLIP export on the Hugging Face hub, or the absolute path of a folder with one.",
	}, {
		Name: "precision", Type: sdk.String, Default: string(full),
		Choices:     []string{string(full), string(quantized)},
		Description: "full gives the model's exact results; int8 is a quarter of the download.",
	}}
	cache := &clipCache{lanes: newLanes()}
	return sdk.Embedder{
		Info: sdk.Info{
			Name:        "clip",
			Description: "Embeds pictures, and the words that look for them, on this machine.",
			Models:      models,
			Settings:    settings,
			Prepare:     cache.prepare,
		},
		Embed: cache.embed,
	}
}

func knownCLIP(name, description string) sdk.KnownModel {
	return sdk.KnownModel{
		Name: "Xenova/" + name, Aliases: []string{name, "openai/" + name}, Description: description,
		Dimensions: 512, Images: true, Bytes: 600e6,
	}
}

// A clipCache serves every CLIP model that the worker is asked for.
type clipCache struct {
	lanes lanes
	// models has a *clipModel for each clipChoice.
	models sync.Map
}

func (c *clipCache) model(settings sdk.Settings) *clipModel {
	chosen := clipChoice{name: settings.String("model"), quantized: settings.String("precision") == string(quantized)}
	m, _ := c.models.LoadOrStore(chosen, &clipModel{clipChoice: chosen})
	return m.(*clipModel)
}

func (c *clipCache) prepare(settings sdk.Settings, goal sdk.Goal) (sdk.Status, error) {
	m := c.model(settings)
	return m.preparer.prepare(m, goal)
}

func (c *clipCache) embed(settings sdk.Settings, purpose sdk.Purpose, inputs []sdk.Input) ([]sdk.Embedding, error) {
	m := c.model(settings)
	if err := m.preparer.await(m); err != nil {
		return nil, err
	}
	out := make([]sdk.Embedding, len(inputs))
	c.lanes.of(purpose).Each(len(inputs), func(i int) {
		out[i].Windows, out[i].Err = m.model.Embed(inputs[i])
	})
	return out, nil
}

// clipChoice is what the settings ask for.
type clipChoice struct {
	name      string
	quantized bool
}

// A clipModel is a CLIP export in a folder, or one on the hub at the commit that was first fetched.
type clipModel struct {
	clipChoice
	preparer preparer

	mu sync.Mutex
	// model is set by the first read that succeeds, and never again.
	model *clip.Model
}

// read describes the model from its files. Nothing is loaded into ONNX Runtime until an input needs it.
func (m *clipModel) read() (sdk.Model, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.model == nil {
		paths, repo, err := m.locate()
		if err != nil {
			return sdk.Model{}, err
		}
		m.model, err = clip.Read(paths, m.quantized)
		if err != nil {
			return sdk.Model{}, sdk.Errorf(sdk.InvalidSettings, "%s is not an export of CLIP: %v", m.name, err)
		}
		repo.PinIfNew(m.name)
	}
	return sdk.Model{ID: m.model.ID, Name: m.name, Dimensions: m.model.Dimensions, Images: true}, nil
}

// locate returns the path of each of the model's files, and their repository unless they are in a user's folder.
func (m *clipModel) locate() (map[string]string, hub.Repo, error) {
	paths := map[string]string{}
	if filepath.IsAbs(m.name) {
		for _, name := range clip.Files(m.quantized) {
			paths[name] = filepath.Join(m.name, name)
		}
		return paths, nil, nil
	}
	if !hub.IsName(m.name) {
		return nil, nil, sdk.Errorf(sdk.InvalidSettings,
			"%q is neither OWNER/NAME nor the absolute path of a folder", m.name)
	}

	repo := hub.Known(m.name)
	if m.firstLacking(repo) != "" {
		return nil, nil, missingModel(m.name)
	}
	for _, name := range clip.Files(m.quantized) {
		path, found := repo[name].Find()
		if !found {
			return nil, nil, missingModel(m.name)
		}
		paths[name] = path
	}
	return paths, repo, nil
}

func (m *clipModel) inspect() (sdk.Model, error) {
	identity, err := m.read()
	return identity, cmp.Or(ort.Supported(), err, findRuntime(acceptWithoutLoading))
}

func (m *clipModel) load() (sdk.Model, error) {
	identity, err := m.read()
	return identity, cmp.Or(ort.Supported(), err, findRuntime(ort.Start))
}

func (m *clipModel) fetch(report download.Report) error {
	return fetchWithRuntime(report, func() error {
		if filepath.IsAbs(m.name) {
			return nil
		}
		repo, err := m.list(report)
		if errors.Is(err, hub.ErrNoRepo) {
			return sdk.Errorf(sdk.Unavailable, "cannot download %s: %v", m.name, err)
		}
		if err != nil {
			return err
		}
		lacking := m.firstLacking(repo)
		if lacking != "" {
			return sdk.Errorf(sdk.InvalidSettings, "%s is not an export of CLIP: it lacks %s", m.name, lacking)
		}
		for _, name := range clip.Files(m.quantized) {
			err = repo[name].Fetch(report)
			if err != nil {
				return err
			}
		}
		return repo.Pin(m.name)
	})
}

// list returns the repository's files. A copy that another client has cached may hold only the files of the other
// precision, and the hub is then asked for the rest.
func (m *clipModel) list(report download.Report) (hub.Repo, error) {
	repo, err := hub.Open(m.name, report)
	if err != nil || m.firstLacking(repo) == "" {
		return repo, err
	}
	listed, err := hub.List(m.name, report)
	if err != nil {
		return nil, err
	}
	maps.Copy(listed, repo)
	return listed, nil
}

// firstLacking returns the name of a file that is needed and not in the repository, or "".
func (m *clipModel) firstLacking(repo hub.Repo) string {
	for _, name := range clip.Files(m.quantized) {
		if !repo.Has(name) {
			return name
		}
	}
	return ""
}
