package transformer

// An architecture has the names under which a kind of model stores its tensors. A new one needs only an entry in
// architectures, so long as it computes what BERT does.
type architecture struct {
	// prefix goes before the encoder's tensors in a model that has a head.
	prefix string
	// layer goes before the names of a layer's tensors, and has a place for its number.
	layer                                    string
	query, key, value, output, attentionNorm string
	up, down, outputNorm                     string
	// pooler and classifier are the two layers of a cross-encoder's head.
	pooler, classifier string
	// distances is the table of a bias for the distance between two tokens, if there is one.
	distances string
	// complete sets what the architecture's code fixes and its config.json leaves out, given the padding token's ID.
	complete func(c *Config, padding int)
}

var bert = architecture{
	prefix:        "bert.",
	layer:         "encoder.layer.%d.",
	query:         "attention.self.query",
	key:           "attention.self.key",
	value:         "attention.self.value",
	output:        "attention.output.dense",
	attentionNorm: "attention.output.LayerNorm",
	up:            "intermediate.dense",
	down:          "output.dense",
	outputNorm:    "output.LayerNorm",
	pooler:        "pooler.dense",
	classifier:    "classifier",
	complete:      func(*Config, int) {},
}

// architectures has each architecture by its model_type.
var architectures = map[string]architecture{
	"bert":        bert,
	"distilbert":  distilbert(),
	"roberta":     roberta(),
	"xlm-roberta": roberta(),
	"camembert":   roberta(),
	"mpnet":       mpnet(),
}

// supported names the architectures for messages.
const supported = "BERT, DistilBERT, RoBERTa, XLM-RoBERTa, CamemBERT and MPNet"

// distilbert has no cross-encoder head here, because its classifier has a ReLU where the others have a tanh.
func distilbert() architecture {
	return architecture{
		prefix:        "distilbert.",
		layer:         "transformer.layer.%d.",
		query:         "attention.q_lin",
		key:           "attention.k_lin",
		value:         "attention.v_lin",
		output:        "attention.out_lin",
		attentionNorm: "sa_layer_norm",
		up:            "ffn.lin1",
		down:          "ffn.lin2",
		outputNorm:    "output_layer_norm",
		complete: func(c *Config, _ int) {
			c.TokenTypes = 0
			c.Epsilon = 1e-12
		},
	}
}

func roberta() architecture {
	a := bert
	a.prefix = "roberta."
	a.pooler = "classifier.dense"
	a.classifier = "classifier.out_proj"
	a.complete = func(c *Config, padding int) { c.FirstPosition = padding + 1 }
	return a
}

func mpnet() architecture {
	a := roberta()
	a.prefix = "mpnet."
	a.query = "attention.attn.q"
	a.key = "attention.attn.k"
	a.value = "attention.attn.v"
	a.output = "attention.attn.o"
	a.attentionNorm = "attention.LayerNorm"
	a.distances = "encoder.relative_attention_bias.weight"
	a.complete = func(c *Config, _ int) {
		c.FirstPosition = 2
		c.TokenTypes = 0
	}
	return a
}
