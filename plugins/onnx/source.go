package onnx

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/plugins/onnx/internal/hub"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

// source is where a model's files come from.
type source interface {
	// locate describes the model from the files on this machine, and says which
	// precision they have. Its error wraps errMissing if fetch would help.
	locate() (sentence.Spec, precision, error)
	fetch(download.Report) error
	// explain turns a failure to use the located files into the error to report.
	explain(error) error
}

// precision is how a graph stores its weights.
type precision string

const (
	quantized precision = "int8"
	full      precision = "full"
)

// A choice is the model that the settings ask for. All aliases of a model give the same choice.
type choice struct {
	task      sentence.Task
	name      string
	precision precision
	// queryPrefix and passagePrefix replace the model's own prompts.
	queryPrefix, passagePrefix prefix
}

// choose reads the settings, and decides whether the model is a folder, a stock model or another one on the hub.
func choose(task sentence.Task, settings sdk.Settings) (choice, source, error) {
	c := choice{
		task:          task,
		name:          cmp.Or(settings.String("model"), defaultOf(task)),
		precision:     cmp.Or(precision(settings.String("precision")), quantized),
		queryPrefix:   prefixOf(settings, queryPrefixKey),
		passagePrefix: prefixOf(settings, passagePrefixKey),
	}
	if c.precision != quantized && c.precision != full {
		return c, nil, sdk.Errorf(sdk.InvalidSettings,
			"the precision %q is unknown; use %s or %s", c.precision, quantized, full)
	}
	if filepath.IsAbs(c.name) {
		c.name = filepath.Clean(c.name)
		return c, folderSource{c}, nil
	}
	var names []string
	for _, m := range catalog() {
		isChosen := m.hasName(c.name)
		switch {
		case isChosen && m.task != task:
			return c, nil, sdk.Errorf(sdk.InvalidSettings,
				"%s is a %s, and not a %s such as %s", m.Name, m.task, task, defaultOf(task))
		case isChosen:
			c.name = m.Name
			return c, stockSource{c, m}, nil
		case m.task == task:
			names = append(names, m.Name)
		}
	}
	if hub.IsName(c.name) {
		return c, hubSource{c}, nil
	}
	return c, nil, sdk.Errorf(sdk.InvalidSettings, "the model %q is unknown; use %s, "+
		"another %s of the hub as OWNER/NAME, or the absolute path of a folder with one",
		c.name, strings.Join(names, ", "), task)
}

// readWeights describes the chosen model from its safetensors and the files beside them.
func (c choice) readWeights(files sentence.Files) (sentence.Spec, error) {
	spec, err := files.ReadWeights(c.task, c.precision == quantized)
	c.setPrompts(&spec)
	return spec, err
}

// readGraph describes the chosen model from an ONNX export and the files beside it.
func (c choice) readGraph(files sentence.Files, graph string) (sentence.Spec, error) {
	spec, err := files.ReadGraph(c.task, graph)
	c.setPrompts(&spec)
	return spec, err
}
