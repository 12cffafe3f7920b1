package onnx

import (
	"errors"
	"fmt"

	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/plugins/onnx/internal/hub"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

// hubSource is any other model of the hub, as it was when first fetched.
type hubSource struct{ choice }

func (s hubSource) locate() (sentence.Spec, precision, error) {
	missing := fmt.Errorf("the model %s %w", s.name, errMissing)
	repo := hub.Pinned(s.name)
	if repo == nil {
		return sentence.Spec{}, "", missing
	}
	whole := true
	spec, err := s.readWeights(func(name string) string {
		f, listed := repo[name]
		if !listed {
			return ""
		}
		path, found := f.Find()
		whole = whole && found
		return path
	})
	if !whole {
		return spec, "", missing
	}
	if err != nil {
		return spec, "", s.explain(spec, err)
	}
	return spec, s.precision, nil
}

func (s hubSource) fetch(report download.Report) (err error) {
	repo := hub.Pinned(s.name)
	if repo == nil {
		report(sdk.Progress{Task: "looking up " + s.name})
		if repo, err = hub.List(s.name); errors.Is(err, hub.ErrNoRepo) {
			return sdk.Errorf(sdk.InvalidSettings, "cannot find %s: %v; check the name, or set HF_TOKEN if the model is private", s.name, err)
		} else if err != nil {
			return err
		}
	}
	if err := s.vet(repo, report); err != nil {
		return err
	}
	if err := repo[sentence.WeightsFile].Fetch(report); err != nil {
		return err
	}
	return repo.Pin(s.name)
}

// vet fetches everything but the weights, and refuses a model that we cannot run.
func (s hubSource) vet(repo hub.Repo, report download.Report) error {
	var failed error
	spec, err := s.readWeights(func(name string) string {
		f, listed := repo[name]
		if !listed || name == sentence.WeightsFile || failed != nil {
			return ""
		}
		failed = f.Fetch(report)
		path, _ := f.Find()
		return path
	})
	if failed != nil {
		return failed
	}
	if _, listed := repo[sentence.WeightsFile]; err == nil && !listed {
		err = fmt.Errorf("it has no %s", sentence.WeightsFile)
	}
	if err == nil {
		_, err = spec.ReadTokenizer()
	}
	if err != nil {
		return s.explain(spec, err)
	}
	return nil
}

func (s hubSource) explain(_ sentence.Spec, err error) error {
	return sdk.Errorf(sdk.InvalidSettings, "cannot use %s: %v; choose another model, or a folder with an ONNX export of this one", s.name, err)
}
