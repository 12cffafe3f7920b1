package onnx

import (
	"fmt"

	"github.com/anole/anole/plugins/onnx/internal/digest"
	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
)

// stockSource is a model of the catalog, in the Hugging Face cache.
type stockSource struct {
	choice
	model stockModel
}

func (s stockSource) locate() (sentence.Spec, precision, error) {
	paths := map[string]string{}
	for _, f := range s.model.files {
		path, found := f.Find()
		if !found {
			return sentence.Spec{}, "", missingModel(s.name)
		}
		paths[f.Name] = path
	}
	spec, err := s.readWeights(func(name string) string { return paths[name] })
	spec.Params = s.model.params
	s.setPrompts(&spec)
	return spec, s.precision, err
}

func (s stockSource) fetch(report download.Report) error {
	for _, f := range s.model.files {
		if err := f.Fetch(report); err != nil {
			return err
		}
	}
	return nil
}

// explain suspects the weights first, because intact stock files are known to work. So it has them hashed again.
func (s stockSource) explain(err error) error {
	spec, _, missing := s.locate()
	if missing == nil {
		digest.Forget(spec.Transformer.Weights)
		_, _, missing = s.locate()
	}
	if missing != nil {
		return missing
	}
	engine, _ := spec.Engine()
	if engine == sentence.Builtin {
		return fmt.Errorf("cannot run %s: %w", s.name, err)
	}
	return fmt.Errorf("ONNX Runtime cannot run %s: %w; set ANOLE_ORT_LIBRARY to another build of it", s.name, err)
}
