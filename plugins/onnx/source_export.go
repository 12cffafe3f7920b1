package onnx

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/anole/anole/plugins/onnx/internal/sentence"
)

// quantizedGraphs are the names that exporters give to a graph in int8, in order of preference.
var quantizedGraphs = []string{
	"model_quantized.onnx", "model_int8.onnx", "model_uint8.onnx", "model_quint8_avx2.onnx",
	"model_qint8_arm64.onnx", "model_qint8_avx512.onnx", "model_qint8_avx512_vnni.onnx",
}

var errNoModelFile = errors.New("it has no " + sentence.WeightsFile +
	", and no model.onnx or model_quantized.onnx at its top or under onnx/")

// chooseGraph returns the name of an export's graph among a model's files, and its precision. It goes by name alone,
// and never by this machine's processor: a database must get the same vectors wherever it is opened.
func (c choice) chooseGraph(has func(name string) bool) (string, precision, error) {
	find := func(names ...string) string {
		candidates := slices.Clone(names)
		for _, name := range names {
			candidates = append(candidates, path.Join("onnx", name))
		}
		at := slices.IndexFunc(candidates, has)
		if at < 0 {
			return ""
		}
		return candidates[at]
	}
	fullGraph := find("model.onnx")
	int8Graph := find(quantizedGraphs...)
	switch {
	case int8Graph != "" && c.precision == quantized:
		return int8Graph, quantized, nil
	case fullGraph != "":
		return fullGraph, full, nil
	case int8Graph != "":
		return "", "", fmt.Errorf("it has only %s, which needs the precision %s", path.Base(int8Graph), quantized)
	}
	return "", "", errNoModelFile
}
