package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"path"

	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/plugins/onnx/internal/hub"
	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

// graphTail is how much of the end of a graph is searched for its inputs and outputs.
const graphTail = 2 << 20

// A hubSource is a model on the hub that is not in the catalog, at the commit that was first fetched.
type hubSource struct{ choice }

// repoFiles gives the paths of a repository's files, downloading them on demand, and remembers the first failure.
type repoFiles struct {
	repo hub.Repo
	// report is nil if nothing may be downloaded.
	report download.Report
	failed error
}

func (r *repoFiles) path(name string) string {
	if !r.repo.Has(name) || r.failed != nil {
		return ""
	}
	file := r.repo[name]
	if r.report != nil {
		r.failed = file.Fetch(r.report)
	}
	path, found := file.Find()
	if !found && r.failed == nil {
		r.failed = missingModel(file.Repo)
	}
	return path
}

// withoutWeights is like path, but hides the safetensors, so that a model can be judged before they are downloaded.
func (r *repoFiles) withoutWeights(name string) string {
	if name == sentence.WeightsFile {
		return ""
	}
	return r.path(name)
}

// decisiveFiles names the files whose absence changes how the model is run. Another client's cached copy is used only
// if it tells whether they exist. Without its modules.json, for example, a model would get mean pooling whatever it was
// trained with.
func (s hubSource) decisiveFiles() []string {
	if s.task == sentence.Ranking {
		return nil
	}
	return []string{"modules.json"}
}

// chooseNetwork returns the name of the file with the network: the safetensors if their architecture is supported, or
// else an export's graph.
func (s hubSource) chooseNetwork(files *repoFiles) (string, precision, error) {
	var refusal error
	if files.repo.Has(sentence.WeightsFile) {
		_, refusal = s.readWeights(files.withoutWeights)
		if refusal == nil {
			return sentence.WeightsFile, s.precision, nil
		}
	}
	graph, found, err := s.chooseGraph(files.repo.Has)
	if errors.Is(err, errNoModelFile) && refusal != nil {
		return "", "", fmt.Errorf("%w; it has no ONNX export either", refusal)
	}
	return graph, found, err
}

// read describes the model from all of its files.
func (s hubSource) read(files *repoFiles) (sentence.Spec, precision, error) {
	network, found, err := s.chooseNetwork(files)
	if err != nil {
		return sentence.Spec{}, "", err
	}
	if network == sentence.WeightsFile {
		spec, err := s.readWeights(files.path)
		return spec, found, err
	}
	graph := files.path(network)
	sig, _ := onnxfile.ReadSignature(graph) // readGraph reports the failure.
	for _, data := range sig.DataFiles {
		files.path(path.Join(path.Dir(network), data))
	}
	spec, err := s.readGraph(files.path, graph)
	return spec, found, err
}

func (s hubSource) locate() (sentence.Spec, precision, error) {
	files := &repoFiles{repo: hub.Known(s.name, s.decisiveFiles()...)}
	if files.repo == nil {
		return sentence.Spec{}, "", missingModel(s.name)
	}
	spec, found, err := s.read(files)
	err = cmp.Or(files.failed, s.explain(err))
	if err == nil {
		files.repo.PinIfNew(s.name)
	}
	return spec, found, err
}

func (s hubSource) fetch(report download.Report) error {
	repo, err := hub.Open(s.name, report, s.decisiveFiles()...)
	if errors.Is(err, hub.ErrNoRepo) {
		return sdk.Errorf(sdk.InvalidSettings,
			"cannot find %s: %v; check the name, or for a private model run hf auth login or set HF_TOKEN", s.name, err)
	}
	if err != nil {
		return err
	}
	files := &repoFiles{repo: repo, report: report}
	err = s.validate(files)
	if err == nil {
		_, _, err = s.read(files)
	}
	err = cmp.Or(files.failed, s.explain(err))
	if err != nil {
		return err
	}
	return repo.Pin(s.name)
}

// validate fetches everything but the weights, and refuses a model that cannot be run.
func (s hubSource) validate(files *repoFiles) error {
	network, _, err := s.chooseNetwork(files)
	if err != nil {
		return err
	}
	var spec sentence.Spec
	if network == sentence.WeightsFile {
		spec, err = s.readWeights(files.withoutWeights)
	} else {
		spec, err = s.validateGraph(files, files.repo[network])
	}
	if err != nil {
		return err
	}
	_, err = spec.ReadTokenizer()
	return err
}

// validateGraph judges an export by its inputs and outputs, for which only the end of its graph is downloaded.
func (s hubSource) validateGraph(files *repoFiles, graph hub.File) (sentence.Spec, error) {
	files.failed = cmp.Or(files.failed, checkRuntime())
	if files.failed != nil {
		return sentence.Spec{}, files.failed
	}
	tail, err := graph.Tail(graphTail, files.report)
	if err != nil && !errors.Is(err, download.ErrNoRanges) {
		files.failed = err
		return sentence.Spec{}, err
	}
	sig, found := onnxfile.SignatureInTail(tail)
	if !found {
		// The other files can still be judged, as those of the most usual kind of graph.
		sig = sentence.UsualSignature(s.task)
	}
	return sentence.Files(files.path).ReadSignature(s.task, graph.Name, sig)
}

func (s hubSource) explain(err error) error {
	if err == nil {
		return nil
	}
	server := "the openai embedder"
	if s.task == sentence.Ranking {
		server = "the remote reranker"
	}
	return sdk.Errorf(sdk.InvalidSettings, "cannot use %s: %v; choose a %s of the BERT family such as %s, "+
		"or an encoder's ONNX export, or serve this model with Ollama or llama.cpp and use %s",
		s.name, err, s.task, defaultOf(s.task), server)
}
