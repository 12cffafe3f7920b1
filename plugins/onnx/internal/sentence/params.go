package sentence

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

func (r *Recipe) readWindow(files Files) error {
	// Floats, because a tokenizer without a limit says 1e30.
	var c struct {
		Window    float64 `json:"max_seq_length"`
		Tokenizer float64 `json:"model_max_length"`
		Positions float64 `json:"max_position_embeddings"`
	}
	var lower struct {
		Case bool `json:"do_lower_case"`
	}
	err := errors.Join(files.decode("config.json", &c), files.decode("tokenizer_config.json", &c), files.decode("sentence_bert_config.json", &c, &lower))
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

func (r *Recipe) readPrompts(files Files) error {
	var c struct {
		Prompts map[string]string `json:"prompts"`
		Default string            `json:"default_prompt_name"`
	}
	err := files.decode("config_sentence_transformers.json", &c)
	r.QueryPrompt = cmp.Or(c.Prompts["query"], c.Prompts[c.Default])
	r.PassagePrompt = cmp.Or(c.Prompts["document"], c.Prompts["passage"], c.Prompts["corpus"], c.Prompts[c.Default])
	return err
}

func needsExport(step string) error {
	return fmt.Errorf("it has a %s, which only an ONNX export of the whole model can run, with an output named %s", step, pooledOutput)
}

// readModules reads the steps that follow the graph.
func (s *Spec) readModules(files Files) error {
	var modules []struct{ Type, Path string }
	if err := files.decode("modules.json", &modules); err != nil {
		return err
	}
	pooling, before := "1_Pooling", ""
	for _, m := range modules {
		kind := m.Type[strings.LastIndex(m.Type, ".")+1:]
		switch kind {
		case "Normalize":
		case "Transformer":
			if path.Clean(m.Path) != "." {
				return fmt.Errorf("it keeps its transformer in %s, and not beside modules.json", m.Path)
			}
		case "Pooling":
			pooling = m.Path
		case "Dense":
			if before != "Pooling" && before != "Dense" {
				return needsExport("Dense step that does not follow the pooling")
			}
			d, err := files.dense(m.Path)
			if err != nil {
				return err
			}
			s.Dense, s.Dimensions = append(s.Dense, d), d.Outputs
		default:
			return needsExport(kind + " step")
		}
		before = kind
	}
	return s.readPooling(files, pooling)
}

func (s *Spec) readPooling(files Files, dir string) error {
	var c map[string]any
	if err := files.decode(path.Join(dir, "config.json"), &c); err != nil || c == nil {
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
	s.SkipPrompt = c["include_prompt"] == false
	switch mode := strings.Join(modes, " and "); mode {
	case "", "mean", "mean_tokens":
		s.Pooling = Mean
	case "mean_sqrt_len_tokens": // differs from the mean only in length
		if s.Pooling = Mean; s.Dense != nil {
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
