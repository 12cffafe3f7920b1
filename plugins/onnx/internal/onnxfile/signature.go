package onnxfile

import (
	"errors"
	"os"
	"slices"

	"github.com/edsrzf/mmap-go"
)

// Signature is what a graph needs and gives.
type Signature struct {
	Inputs, Outputs []Port
	// DataFiles hold weights outside the graph's file, relative to its folder.
	DataFiles []string
}

var errNotONNX = errors.New("it is not a whole ONNX file (is it cut short, or a Git LFS pointer?)")

// ReadSignature reads a graph's signature and steps over its weights. The
// runtime would have to load the whole model to answer.
func ReadSignature(path string) (Signature, error) {
	f, err := os.Open(path)
	if err != nil {
		return Signature{}, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err == nil && info.Size() == 0 {
		return Signature{}, errNotONNX
	}
	data, err := mmap.Map(f, mmap.RDONLY, 0)
	if err != nil {
		return Signature{}, err
	}
	sig := signatureOf(message(data).first(modelGraph))
	if err := data.Unmap(); err != nil {
		return Signature{}, err
	}
	if len(sig.Inputs) == 0 || len(sig.Outputs) == 0 {
		return Signature{}, errNotONNX
	}
	return sig, nil
}

func signatureOf(graph message) (sig Signature) {
	weights := map[string]bool{}
	for _, tensor := range graph.all(graphInitializer) {
		weights[string(tensor.first(tensorName))] = true
		for _, entry := range tensor.all(tensorExternal) {
			file := string(entry.first(entryValue))
			if string(entry.first(entryKey)) == "location" && !slices.Contains(sig.DataFiles, file) {
				sig.DataFiles = append(sig.DataFiles, file)
			}
		}
	}
	for _, value := range graph.all(graphInput) {
		// Old exporters list the weights as inputs too.
		port := portOf(value)
		if !weights[port.Name] {
			sig.Inputs = append(sig.Inputs, port)
		}
	}
	for _, value := range graph.all(graphOutput) {
		sig.Outputs = append(sig.Outputs, portOf(value))
	}
	return sig
}

func portOf(value message) Port {
	tensor := value.first(valueType).first(typeTensor)
	p := Port{Name: string(value.first(valueName)), Type: ElementType(tensor.first(typeElement).number())}
	for _, dimension := range tensor.first(typeShape).all(shapeDimension) {
		p.Shape = append(p.Shape, max(0, dimension.first(dimensionValue).number()))
	}
	return p
}
