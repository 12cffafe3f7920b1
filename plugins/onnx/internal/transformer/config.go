package transformer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Config is the part of a model's config.json that shapes its network.
type Config struct {
	Type       string  `json:"model_type"`
	Vocabulary int     `json:"vocab_size"`
	Width      int     `json:"hidden_size"`
	Inner      int     `json:"intermediate_size"`
	Layers     int     `json:"num_hidden_layers"`
	Heads      int     `json:"num_attention_heads"`
	Positions  int     `json:"max_position_embeddings"`
	TokenTypes int     `json:"type_vocab_size"`
	Activation string  `json:"hidden_act"`
	Epsilon    float32 `json:"layer_norm_eps"`
	// FirstPosition is the row of the first token's position. The models that
	// descend from RoBERTa keep the rows before it for padding.
	FirstPosition int `json:"-"`
	// Labels is how many scores a classifier gives, and zero for other models.
	Labels int `json:"-"`
}

// Function is an activation.
type Function int

// The activations that can be run.
const (
	unknownFunction Function = iota
	GELU
	// TanhGELU is the approximation of GELU by tanh.
	TanhGELU
	ReLU
)

var functions = map[string]Function{"gelu": GELU, "gelu_new": TanhGELU, "gelu_pytorch_tanh": TanhGELU, "relu": ReLU}

// Function returns the activation that the model names.
func (c Config) Function() Function { return functions[c.Activation] }

// ParseConfig reads a config.json, and refuses a model that would give wrong results if it were run as a BERT.
func ParseConfig(data []byte) (Config, error) {
	c := struct {
		Config
		Architectures []string       `json:"architectures"`
		PositionKind  string         `json:"position_embedding_type"`
		Padding       int            `json:"pad_token_id"`
		Decoder       bool           `json:"is_decoder"`
		Names         map[string]any `json:"id2label"`
		Code          map[string]any `json:"auto_map"`
	}{
		// These are the defaults of Hugging Face's transformers.
		Config:       Config{Positions: 512, TokenTypes: 2, Activation: "gelu", Epsilon: 1e-12},
		PositionKind: "absolute",
		Padding:      1,
	}
	// The architecture is checked before this error, as an unsupported one may not decode, and is better refused by
	// name.
	err := json.Unmarshal(data, &c)
	if err == nil && c.Type == "distilbert" {
		err = c.readDistilBERT(data)
	}
	architecture, known := architectures[c.Type]
	switch {
	case !known && (c.Type != "" || err == nil):
		return Config{}, fmt.Errorf("its architecture is %s, and only %s are run from their weights",
			cmp.Or(c.Type, "not stated"), supported)
	case err != nil:
		return Config{}, fmt.Errorf("config.json is damaged: %w", err)
	case c.Code["AutoModel"] != nil:
		return Config{}, errors.New("its architecture is defined by Python code of its own")
	case c.Decoder:
		return Config{}, errors.New("it is a decoder, and only encoders are supported")
	case c.PositionKind != "absolute":
		return Config{}, fmt.Errorf("its positions are %s, and only absolute ones are supported", c.PositionKind)
	case c.Function() == unknownFunction:
		return Config{}, fmt.Errorf("its activation is %s, and only GELU and ReLU are supported", c.Activation)
	}
	architecture.complete(&c.Config, c.Padding)
	hasSizes := min(c.Vocabulary, c.Width, c.Inner, c.Layers, c.Heads, c.Window()) > 0
	if !hasSizes || c.FirstPosition < 0 || c.Width%c.Heads != 0 {
		return Config{}, errors.New("config.json lacks the model's sizes, or they do not fit together")
	}
	for _, name := range c.Architectures {
		// The name is one like BertForSequenceClassification.
		_, head, _ := strings.Cut(name, "For")
		switch head {
		case "SequenceClassification":
			c.Labels = cmp.Or(len(c.Names), 2)
		case "TokenClassification", "QuestionAnswering":
			// These never give a single score, however few labels they name.
			c.Labels = max(len(c.Names), 2)
		}
	}
	return c.Config, nil
}

// readDistilBERT reads the fields that DistilBERT has its own names for.
func (c *Config) readDistilBERT(data []byte) error {
	own := struct {
		Width      int    `json:"dim"`
		Inner      int    `json:"hidden_dim"`
		Layers     int    `json:"n_layers"`
		Heads      int    `json:"n_heads"`
		Activation string `json:"activation"`
	}{Activation: "gelu"}
	err := json.Unmarshal(data, &own)
	c.Width = own.Width
	c.Inner = own.Inner
	c.Layers = own.Layers
	c.Heads = own.Heads
	c.Activation = own.Activation
	return err
}

// HasHead reports whether the architecture can be run as a cross-encoder.
func (c Config) HasHead() bool { return architectures[c.Type].classifier != "" }

// Window is the most tokens that the model has positions for.
func (c Config) Window() int { return c.Positions - c.FirstPosition }
