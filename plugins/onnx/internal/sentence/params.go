package sentence

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

func (p *Params) readWindow(files Files) error {
	const usualWindow, largestWindow = 512, 1e6
	// These are floats, because a tokenizer without a limit states it as 1e30.
	var c struct {
		Window    float64 `json:"max_seq_length"`
		Tokenizer float64 `json:"model_max_length"`
		Positions float64 `json:"max_position_embeddings"`
	}
	var casing struct {
		Lower bool `json:"do_lower_case"`
	}
	err := errors.Join(
		files.decode("config.json", &c),
		files.decode("tokenizer_config.json", &c),
		files.decode("sentence_bert_config.json", &c, &casing),
	)

	window := cmp.Or(c.Window, c.Tokenizer, usualWindow)
	if c.Positions > 0 {
		window = min(window, c.Positions)
	}
	if window > largestWindow {
		window = usualWindow
	}
	p.Window = int(window)
	p.Lowercase = casing.Lower
	return err
}

func (p *Params) readPrompts(files Files) error {
	var c struct {
		Prompts map[string]string `json:"prompts"`
		Default string            `json:"default_prompt_name"`
	}
	err := files.decode("config_sentence_transformers.json", &c)
	p.QueryPrompt = cmp.Or(c.Prompts["query"], c.Prompts[c.Default])
	p.PassagePrompt = cmp.Or(c.Prompts["document"], c.Prompts["passage"], c.Prompts["corpus"], c.Prompts[c.Default])
	return err
}

func needsExport(step string) error {
	return fmt.Errorf("it has a %s, which only an ONNX export of the whole model can run, "+
		"with an output named %s", step, pooledOutput)
}

// readModules reads the steps that follow the graph.
func (s *Spec) readModules(files Files) error {
	var modules []struct{ Type, Path string }
	if err := files.decode("modules.json", &modules); err != nil {
		return err
	}
	poolingDir := "1_Pooling"
	previousKind := ""
	for _, m := range modules {
		kind := m.Type[strings.LastIndex(m.Type, ".")+1:]
		switch kind {
		case "Normalize":
		case "Transformer":
			if path.Clean(m.Path) != "." {
				return fmt.Errorf("it keeps its transformer in %s, and not beside modules.json", m.Path)
			}
		case "Pooling":
			poolingDir = m.Path
		case "Dense":
			if previousKind != "Pooling" && previousKind != "Dense" {
				return needsExport("Dense step that does not follow the pooling")
			}
			d, err := files.dense(m.Path)
			if err != nil {
				return err
			}
			s.Dense = append(s.Dense, d)
			s.Dimensions = d.Outputs
		default:
			return needsExport(kind + " step")
		}
		previousKind = kind
	}
	return s.readPooling(files, poolingDir)
}

func (s *Spec) readPooling(files Files, dir string) error {
	var c map[string]any
	err := files.decode(path.Join(dir, "config.json"), &c)
	if err != nil || c == nil {
		return err
	}
	s.SkipPrompt = c["include_prompt"] == false
	mode := strings.Join(poolingModes(c), " and ")
	switch mode {
	case "", "mean", "mean_tokens":
		s.Pooling = Mean
	case "mean_sqrt_len_tokens":
		// This differs from the mean only in the vector's length, which matters only to a Dense step.
		s.Pooling = Mean
		if s.Dense != nil {
			return needsExport("Dense step after pooling by " + mode)
		}
	case "cls", "cls_token":
		s.Pooling = First
	case "max", "max_tokens":
		s.Pooling = Max
	default:
		return fmt.Errorf("it pools by %s, and only one of mean, cls and max is supported", mode)
	}
	return nil
}

// poolingModes returns the modes in a pooling step's configuration, in order. Older versions of sentence-transformers
// write a flag for each mode, and newer ones a name or a list of names.
func poolingModes(config map[string]any) (modes []string) {
	for key, value := range config {
		mode, isFlag := strings.CutPrefix(key, "pooling_mode_")
		if isFlag && value == true {
			modes = append(modes, mode)
		}
	}
	if names, ok := config["pooling_mode"]; ok {
		modes = strings.Fields(strings.Trim(fmt.Sprint(names), "[]"))
	}
	slices.Sort(modes)
	return modes
}
