package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/anole/anole/plugins/onnx/internal/digest"
	"github.com/anole/anole/plugins/onnx/internal/download"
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
	explain(sentence.Spec, error) error
}

// choice is what the settings ask for, the same under every alias.
type choice struct {
	name      string
	precision precision
}

func choose(settings sdk.Settings) (choice, source, error) {
	c := choice{
		name:      cmp.Or(settings.String("model"), defaultModel),
		precision: cmp.Or(precision(settings.String("precision")), quantized),
	}
	if c.precision != quantized && c.precision != full {
		return c, nil, sdk.Errorf(sdk.InvalidSettings, "the precision %q is unknown; use %s or %s", c.precision, quantized, full)
	}
	if filepath.IsAbs(c.name) {
		c.name = filepath.Clean(c.name)
		return c, folderSource(c), nil
	}
	var names []string
	for _, m := range catalog() {
		if m.isCalled(c.name) {
			c.name = m.Name
			return c, hubSource{m, c.precision}, nil
		}
		names = append(names, m.Name)
	}
	return c, nil, sdk.Errorf(sdk.InvalidSettings, "the model %q is unknown; use %s, or the absolute path of a folder with an ONNX sentence model",
		c.name, strings.Join(names, ", "))
}

// hubSource is a stock model in the Hugging Face cache.
type hubSource struct {
	stockModel
	precision precision
}

func (s hubSource) locate() (sentence.Spec, precision, error) {
	graph, haveGraph := s.graphs[s.precision].Find()
	tokenizer, haveTokenizer := s.tokenizer.Find()
	if !haveGraph || !haveTokenizer {
		return sentence.Spec{}, "", fmt.Errorf("the model %s %w", s.Name, errMissing)
	}
	return sentence.Spec{Graph: graph, Tokenizer: tokenizer, Dimensions: s.Dimensions, Recipe: s.recipe}, s.precision, nil
}

func (s hubSource) fetch(report download.Report) error {
	if err := s.tokenizer.Fetch(report); err != nil {
		return err
	}
	return s.graphs[s.precision].Fetch(report)
}

// explain suspects the disk first: these files are known to work.
func (s hubSource) explain(spec sentence.Spec, err error) error {
	digest.Forget(spec.Graph)
	if _, _, missing := s.locate(); missing != nil {
		return missing
	}
	return fmt.Errorf("ONNX Runtime cannot run %s: %w; set ANOLE_ORT_LIBRARY to another build of it", s.Name, err)
}

// folderSource is a model in a folder of the user's.
type folderSource choice

func (s folderSource) locate() (sentence.Spec, precision, error) {
	graph, found, err := s.graph()
	if err != nil {
		return sentence.Spec{}, "", s.explain(sentence.Spec{}, err)
	}
	spec, err := sentence.ReadFolder(s.name, graph)
	if err != nil {
		return spec, "", s.explain(spec, err)
	}
	return spec, found, nil
}

// graph picks a file by name alone, and never by this machine's processor: a
// database must get the same vectors wherever it is opened.
func (s folderSource) graph() (string, precision, error) {
	if info, err := os.Stat(s.name); err != nil {
		return "", "", err
	} else if !info.IsDir() {
		return "", "", errors.New("it is a file and not a folder")
	}
	find := func(names ...string) string {
		return cmp.Or(sentence.FirstFile(s.name, names...), sentence.FirstFile(filepath.Join(s.name, "onnx"), names...))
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
	return "", "", errors.New("it has no model.onnx or model_quantized.onnx, at its top or under onnx/")
}

func (folderSource) fetch(download.Report) error { return nil }

func (s folderSource) explain(_ sentence.Spec, err error) error {
	return sdk.Errorf(sdk.InvalidSettings, "cannot use the model in %s: %v; mend the folder or choose another model", s.name, err)
}
