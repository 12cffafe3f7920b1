package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

// folderSource is a model in a folder of the user's.
type folderSource struct{ choice }

func (s folderSource) locate() (sentence.Spec, precision, error) {
	spec, found, err := s.read()
	if err != nil {
		return spec, "", s.explain(spec, err)
	}
	return spec, found, nil
}

// read prefers the weights to an export, so that a copy of a model gives the
// vectors of the original.
func (s folderSource) read() (spec sentence.Spec, _ precision, refusal error) {
	if info, err := os.Stat(s.name); err != nil {
		return spec, "", err
	} else if !info.IsDir() {
		return spec, "", errors.New("it is a file and not a folder")
	}
	files := sentence.Folder(s.name)
	if files(sentence.WeightsFile) != "" {
		if spec, refusal = s.readWeights(files); refusal == nil {
			return spec, s.precision, nil
		}
	}
	graph, found, err := s.graph(files)
	if err != nil {
		return spec, "", cmp.Or(refusal, err)
	}
	spec, err = files.ReadGraph(s.task, graph)
	addCardPrompts(&spec, s.name)
	return spec, found, err
}

// graph picks a file by name alone, and never by this machine's processor: a
// database must get the same vectors wherever it is opened.
func (s folderSource) graph(files sentence.Files) (string, precision, error) {
	find := func(names ...string) string {
		return cmp.Or(files.First(names...), sentence.Folder(filepath.Join(s.name, "onnx")).First(names...))
	}
	whole := find("model.onnx")
	small := find("model_quantized.onnx", "model_int8.onnx", "model_uint8.onnx", "model_quint8_avx2.onnx",
		"model_qint8_arm64.onnx", "model_qint8_avx512.onnx", "model_qint8_avx512_vnni.onnx")
	switch {
	case small != "" && s.precision == quantized:
		return small, quantized, nil
	case whole != "":
		return whole, full, nil
	case small != "":
		return "", "", fmt.Errorf("it has only %s, which needs the precision %s", filepath.Base(small), quantized)
	}
	return "", "", fmt.Errorf("it has no %s, and no model.onnx or model_quantized.onnx at its top or under onnx/", sentence.WeightsFile)
}

func (folderSource) fetch(download.Report) error { return nil }

func (s folderSource) explain(_ sentence.Spec, err error) error {
	return sdk.Errorf(sdk.InvalidSettings, "cannot use the model in %s: %v; mend the folder or choose another model", s.name, err)
}
