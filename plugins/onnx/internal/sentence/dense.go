package sentence

import (
	"fmt"
	"path"

	"github.com/anole/anole/plugins/onnx/internal/transformer"
)

const (
	tanh     = "torch.nn.modules.activation.Tanh"
	identity = "torch.nn.modules.linear.Identity"
)

// A Dense is a linear layer that follows the pooling. LaBSE has one, for example.
type Dense struct {
	// Weights is the path of a safetensors file.
	Weights         string
	Inputs, Outputs int
	Bias, Tanh      bool
}

// dense reads how to use the layer in a subfolder.
func (f Files) dense(dir string) (Dense, error) {
	c := struct {
		Inputs     int    `json:"in_features"`
		Outputs    int    `json:"out_features"`
		Bias       bool   `json:"bias"`
		Activation string `json:"activation_function"`
		Residual   bool   `json:"use_residual"`
		From       string `json:"module_input_name"`
		To         string `json:"module_output_name"`
	}{Bias: true, Activation: tanh, From: pooledOutput, To: pooledOutput}
	err := f.decode(path.Join(dir, "config.json"), &c)
	d := Dense{f(path.Join(dir, WeightsFile)), c.Inputs, c.Outputs, c.Bias, c.Activation == tanh}
	switch {
	case err != nil:
		return d, err
	case d.Weights == "" || min(d.Inputs, d.Outputs) <= 0:
		return d, fmt.Errorf("its Dense step needs a config.json with its sizes, and a %s, in %q", WeightsFile, dir)
	case !d.Tanh && c.Activation != identity:
		return d, fmt.Errorf("its Dense step has the activation %s, and only Tanh and Identity are supported",
			c.Activation)
	case c.Residual || c.From != pooledOutput || c.To != pooledOutput:
		return d, needsExport("Dense step that does more than transform the pooled vector")
	}
	return d, nil
}

// A layer is a Dense with its weights loaded. It is applied to one vector for each window, which is so little work that
// plain Go will do.
type layer struct {
	transformer.Linear
	hasTanh bool
}

func (d Dense) load() (layer, error) {
	l := layer{Linear: transformer.Linear{Inputs: d.Inputs}, hasTanh: d.Tanh}
	err := transformer.Model{Weights: d.Weights}.Read(func(weights *transformer.Reader) {
		l.Matrix = weights.Tensor("linear.weight", d.Outputs, d.Inputs)
		if d.Bias {
			l.Bias = weights.Tensor("linear.bias", d.Outputs)
		} else {
			l.Bias = make([]float32, len(l.Matrix)/d.Inputs)
		}
	})
	if err != nil {
		return l, fmt.Errorf("the weights of its Dense step: %w", err)
	}
	return l, nil
}

func (l layer) apply(vector []float32) ([]float32, error) {
	if len(vector) != l.Inputs {
		return nil, fmt.Errorf("its Dense step takes %d numbers, and is given %d", l.Inputs, len(vector))
	}
	out := l.Apply(make([]float32, len(l.Bias)), vector)
	if l.hasTanh {
		transformer.Tanh(out)
	}
	return out, nil
}
