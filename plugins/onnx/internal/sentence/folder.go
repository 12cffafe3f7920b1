package sentence

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/onnx/internal/ort"
)

// ReadFolder reads how to use the given graph from the files that
// sentence-transformers saves. Where they are silent it assumes what that
// library does: mean pooling, and a window as long as the model allows.
func ReadFolder(dir, graph string) (Spec, error) {
	s := Spec{Graph: graph, Tokenizer: FirstFile(dir, "tokenizer.json", "vocab.txt")}
	if s.Tokenizer == "" {
		return Spec{}, errors.New("it has neither tokenizer.json nor vocab.txt")
	}
	if filepath.Ext(s.Tokenizer) == ".txt" {
		s.TokenizerConfig = FirstFile(dir, "tokenizer_config.json")
	}
	sig, err := ort.ReadSignature(graph)
	if err != nil {
		return Spec{}, fmt.Errorf("%s: %w", filepath.Base(graph), err)
	}
	output, err := choosePorts(sig)
	if err != nil {
		return Spec{}, fmt.Errorf("%s: %w", filepath.Base(graph), err)
	}
	if len(output.Shape) > 0 {
		s.Dimensions = int(output.Shape[len(output.Shape)-1])
	}
	s.Pooling = Mean
	if output.Name != pooledOutput {
		err = s.readModules(dir)
	}
	return s, errors.Join(err, s.readWindow(dir), s.readPrompts(dir))
}

// FirstFile returns the path of the first of names that is a file in dir, or "".
func FirstFile(dir string, names ...string) string {
	for _, name := range names {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path
		}
	}
	return ""
}

func (r *Recipe) readWindow(dir string) error {
	// Floats, because a tokenizer without a limit says 1e30.
	var c struct {
		Window    float64 `json:"max_seq_length"`
		Tokenizer float64 `json:"model_max_length"`
		Positions float64 `json:"max_position_embeddings"`
	}
	var lower struct {
		Case bool `json:"do_lower_case"`
	}
	err := errors.Join(readJSON(dir, "config.json", &c), readJSON(dir, "tokenizer_config.json", &c), readJSON(dir, "sentence_bert_config.json", &c, &lower))
	window := cmp.Or(c.Window, c.Tokenizer, 512)
	if c.Positions > 0 {
		window = min(window, c.Positions)
	}
	if window > 1e6 {
		window = 512
	}
	r.Window, r.Lowercase = int(window), lower.Case
	return err
}

func (r *Recipe) readPrompts(dir string) error {
	var c struct {
		Prompts map[string]string `json:"prompts"`
		Default string            `json:"default_prompt_name"`
	}
	err := readJSON(dir, "config_sentence_transformers.json", &c)
	r.QueryPrompt = cmp.Or(c.Prompts["query"], c.Prompts[c.Default])
	r.PassagePrompt = cmp.Or(c.Prompts["document"], c.Prompts["passage"], c.Prompts["corpus"], c.Prompts[c.Default])
	return err
}

// readModules reads the steps that follow the graph.
func (r *Recipe) readModules(dir string) error {
	var modules []struct{ Type, Path string }
	if err := readJSON(dir, "modules.json", &modules); err != nil {
		return err
	}
	pooling := "1_Pooling"
	for _, m := range modules {
		switch kind := m.Type[strings.LastIndex(m.Type, ".")+1:]; kind {
		case "Transformer", "Normalize":
		case "Pooling":
			pooling = m.Path
		default:
			return fmt.Errorf("modules.json has a %s step that the graph lacks; export the whole model, with an output named %s", kind, pooledOutput)
		}
	}
	var c map[string]any
	if err := readJSON(dir, filepath.Join(pooling, "config.json"), &c); err != nil || c == nil {
		return err
	}
	// Older versions have a flag for each mode, and newer ones name it.
	var modes []string
	for key, value := range c {
		if mode, ok := strings.CutPrefix(key, "pooling_mode_"); ok && value == true {
			modes = append(modes, mode)
		}
	}
	if mode, ok := c["pooling_mode"]; ok {
		modes = strings.Fields(strings.Trim(fmt.Sprint(mode), "[]"))
	}
	slices.Sort(modes)
	r.SkipPrompt = c["include_prompt"] == false
	switch mode := strings.Join(modes, " and "); mode {
	case "", "mean", "mean_tokens", "mean_sqrt_len_tokens": // these differ only in length
		r.Pooling = Mean
	case "cls", "cls_token":
		r.Pooling = First
	case "max", "max_tokens":
		r.Pooling = Max
	default:
		return fmt.Errorf("it pools by %s, and only one of mean, cls and max is supported", mode)
	}
	return nil
}

// readJSON decodes a file into each target. A missing file leaves them alone.
func readJSON(dir, name string, targets ...any) error {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for _, target := range targets {
		if err := json.Unmarshal(data, target); err != nil {
			return fmt.Errorf("%s is damaged: %w", name, err)
		}
	}
	return nil
}
