package sentence

import (
	"fmt"
	"math"
	"os"
	"path"

	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/plugins/onnx/internal/safetensors"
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
	Dense
	matrix, bias []float32
}

func (d Dense) load() (layer, error) {
	f, err := os.Open(d.Weights)
	if err != nil {
		return layer{}, err
	}
	defer f.Close()
	file, err := safetensors.Read(f, download.SizeOf(d.Weights))
	read := func(name string, shape ...int) (values []float32) {
		var t safetensors.Tensor
		if err == nil {
			t, err = file.Tensor(name, shape...)
		}
		if err == nil {
			values, err = t.Floats(0, t.Len())
		}
		return values
	}
	l := layer{Dense: d, matrix: read("linear.weight", d.Outputs, d.Inputs)}
	if d.Bias {
		l.bias = read("linear.bias", d.Outputs)
	}
	if err != nil {
		return l, fmt.Errorf("the weights of its Dense step: %w", err)
	}
	return l, nil
}

func (l layer) apply(vector []float32) ([]float32, error) {
	if len(vector) != l.Inputs {
		return nil, fmt.Errorf("its Dense step takes %d numbers, and is given %d", l.Inputs, len(vector))
	}
	out := make([]float32, l.Outputs)
	copy(out, l.bias)
	for i, sum := range out {
		for j, weight := range l.matrix[i*l.Inputs:][:l.Inputs] {
			sum += weight * vector[j]
		}
		out[i] = sum
		if l.Tanh {
			out[i] = float32(math.Tanh(float64(sum)))
		}
	}
	return out, nil
}
