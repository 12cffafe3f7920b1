package onnx

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

// folderSource is a model in a folder of the user's.
type folderSource struct{ choice }

func (s folderSource) locate() (sentence.Spec, precision, error) {
	spec, precision, err := s.read()
	if err != nil {
		return spec, "", s.explain(err)
	}
	return spec, precision, nil
}

// exportFirst lists the architectures whose export is preferred to their weights in a folder. Databases hold vectors
// of such exports, and the weights would give the model another ID.
var exportFirst = []string{"distilbert", "roberta", "camembert"}

// read prefers the safetensors to an export, except as exportFirst says, so that a copy of a model gives the same
// vectors as the original.
func (s folderSource) read() (sentence.Spec, precision, error) {
	var spec sentence.Spec
	info, err := os.Stat(s.name)
	if err != nil {
		return spec, "", err
	}
	if !info.IsDir() {
		return spec, "", errors.New("it is a file and not a folder")
	}
	files := sentence.Folder(s.name)
	graph, graphPrecision, exportErr := s.chooseGraph(func(name string) bool { return files(name) != "" })
	var weightsErr error
	if files(sentence.WeightsFile) != "" {
		spec, weightsErr = s.readWeights(files)
		if weightsErr == nil && (exportErr != nil || !slices.Contains(exportFirst, spec.Transformer.Type)) {
			return spec, s.precision, nil
		}
	}
	if exportErr != nil {
		return spec, "", cmp.Or(weightsErr, exportErr)
	}
	spec, err = s.readGraph(files, files(graph))
	return spec, graphPrecision, err
}

func (folderSource) fetch(download.Report) error { return nil }

func (s folderSource) explain(err error) error {
	return sdk.Errorf(sdk.InvalidSettings,
		"cannot use the model in %s: %v; mend the folder or choose another model", s.name, err)
}
