package transformer

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/anole/anole/internal/cachedir"
	"github.com/anole/anole/plugins/onnx/internal/digest"
	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
	"github.com/anole/anole/plugins/onnx/internal/safetensors"
	"github.com/anole/anole/sdk"
)

// revision must go up with any change to the graphs that this package writes.
const revision = 2

// The files of a graph's folder. The sums are written last, and vouch for the rest.
const (
	graphFile = "model.onnx"
	dataFile  = "weights.bin"
	sumsFile  = "sums"
	partial   = ".partial"
)

var (
	// ErrUnwritten says that [Model.Write] must come first.
	ErrUnwritten = errors.New("its graph has not been written yet")
	// ErrCache marks a failure that is the cache's and not the model's.
	ErrCache = errors.New("cannot write the model's graph")
)

// Model is all that decides a graph.
type Model struct {
	Config
	// Weights is the path of a safetensors file.
	Weights string
	Int8    bool
	// Classifier makes the graph give one score, and not each token's state.
	Classifier bool
}

// Fingerprint is a hash of the model, wherever its weights are.
func (m Model) Fingerprint() (string, error) {
	sum, err := digest.File(m.Weights)
	// Databases store a hash of this. A new field may be written only for the
	// models that have it, or every one of them would have to be rebuilt.
	shape := fmt.Sprintln(m.Type, m.Vocabulary, m.Width, m.Inner, m.Layers, m.Heads,
		m.Positions, m.TokenTypes, m.Activation, m.Epsilon, m.FirstPosition, m.Labels)
	return digest.Bytes(fmt.Appendf(nil, "%d %s {%s} %t %t", revision, sum, strings.TrimSpace(shape), m.Int8, m.Classifier)), err
}

// Graph returns the path of the model's graph, if the cache has it intact.
func (m Model) Graph() (string, error) {
	dir, err := m.folder()
	if err != nil {
		return "", err
	}
	noted, _ := os.ReadFile(filepath.Join(dir, sumsFile))
	if found, err := sums(dir); err != nil || found != string(noted) {
		return "", ErrUnwritten
	}
	return filepath.Join(dir, graphFile), nil
}

// Write puts the model's graph in the cache, unless it is there. Of several
// processes, one writes while the others wait.
func (m Model) Write(report download.Report) error {
	dir, err := m.folder()
	if err != nil {
		return err
	}
	progress := sdk.Progress{Task: "preparing the model"}
	report(progress)
	unlock, err := download.Lock(filepath.Join(dir, "lock"), func() sdk.Progress {
		progress.Done = download.SizeOf(filepath.Join(dir, dataFile+partial))
		return progress
	}, report)
	if err != nil {
		return cacheError(err)
	}
	defer unlock()
	if _, err := m.Graph(); err == nil {
		return nil
	}

	var graph []byte
	if err := replace(dir, dataFile, func(data io.Writer) (err error) {
		graph, err = m.build(data)
		return err
	}); err != nil {
		return err
	}
	if err := replace(dir, graphFile, writing(graph)); err != nil {
		return err
	}
	found, err := sums(dir)
	if err != nil {
		return cacheError(err)
	}
	return replace(dir, sumsFile, writing([]byte(found)))
}

func (m Model) build(data io.Writer) ([]byte, error) {
	f, err := os.Open(m.Weights)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	w := writer{Model: m, family: families[m.Type], Builder: onnxfile.NewBuilder(data, dataFile)}
	if w.file, w.err = safetensors.Read(f, download.SizeOf(m.Weights)); w.err == nil && m.Type == vit {
		w.buildViT()
	} else if w.err == nil {
		w.build()
	}
	if w.err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Base(m.Weights), w.err)
	}
	graph, err := w.Finish()
	return graph, cacheError(err)
}

func (m Model) folder() (string, error) {
	sum, err := m.Fingerprint()
	if err != nil {
		return "", err
	}
	dir, err := cachedir.Path("graphs")
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrCache, err)
	}
	return filepath.Join(dir, sum[:32]), nil
}

func sums(dir string) (string, error) {
	graph, graphErr := digest.File(filepath.Join(dir, graphFile))
	data, dataErr := digest.File(filepath.Join(dir, dataFile))
	return fmt.Sprintf("%s  %s\n%s  %s\n", graph, graphFile, data, dataFile), errors.Join(graphErr, dataErr)
}

// replace gives a file its name only when it is whole. It never writes to the
// old one, which another process may have mapped.
func replace(dir, name string, write func(io.Writer) error) error {
	f, err := os.Create(filepath.Join(dir, name+partial))
	if err != nil {
		return cacheError(err)
	}
	if err = errors.Join(write(f), cacheError(f.Sync()), cacheError(f.Close())); err == nil {
		err = cacheError(os.Rename(f.Name(), filepath.Join(dir, name)))
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}

func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return cacheError(err)
	}
}

func cacheError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w; set ANOLE_CACHE to a folder that you can write and that has room", ErrCache, err)
}
