package onnx

import (
	"path"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/onnx/internal/hub"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

const (
	defaultModel    = "sentence-transformers/all-MiniLM-L6-v2"
	defaultReranker = "cross-encoder/ms-marco-MiniLM-L6-v2"
)

func defaultOf(task sentence.Task) string {
	if task == sentence.Ranking {
		return defaultReranker
	}
	return defaultModel
}

// A stockModel is a model that anole offers by name. Its commit and the checksums of its files are fixed.
type stockModel struct {
	sdk.KnownModel
	task  sentence.Task
	files []hub.File
	// params stands in for the repository's small configuration files, which are then not downloaded.
	params sentence.Params
}

// A checksum identifies the exact content of a file.
type checksum struct {
	sha256 string
	size   int64
}

// stock describes a model of the catalog by its three files, at a commit that its authors published. Its task is
// embedding, unless the caller changes that.
func stock(name, commit string, config, tokenizer, weights checksum) stockModel {
	file := func(file string, sum checksum) hub.File {
		return hub.File{Repo: name, Commit: commit, Name: file, Sum: sum.sha256, Size: sum.size}
	}
	return stockModel{
		KnownModel: sdk.KnownModel{Name: name, Aliases: []string{path.Base(name), "Xenova/" + path.Base(name)}},
		task:       sentence.Embedding,
		files: []hub.File{
			file("config.json", config), file("tokenizer.json", tokenizer), file(sentence.WeightsFile, weights),
		},
	}
}

func catalog() []stockModel {
	bertTokenizer := checksum{"d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66", 711396}

	miniLM := stock(defaultModel, "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
		checksum{"953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41", 612},
		checksum{"be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037", 466247},
		checksum{"53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db", 90868376})
	miniLM.Description = "English; small and fast"
	miniLM.Dimensions = 384
	miniLM.params = sentence.Params{Window: 256, Pooling: sentence.Mean}

	mpnet := stock("sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130",
		checksum{"d46a3e04ded82bba22528424480697d394eeda6a27484e08c5bb2bdf5906cfa0", 571},
		checksum{"b8be2c30ba5dd723a6d5ee26d013da103d5408d92ddcb23747622f9e48f1d842", 466021},
		checksum{"78c0197b6159d92658e319bc1d72e4c73a9a03dd03815e70e555c5ef05615658", 437971872})
	mpnet.Description = "English; larger, and several times slower"
	mpnet.Dimensions = 768
	mpnet.params = sentence.Params{Window: 384, Pooling: sentence.Mean}

	e5 := stock("intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52",
		checksum{"5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f", 615},
		bertTokenizer,
		checksum{"45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1", 133466304})
	e5.Description = "English; trained for questions against passages; half as fast"
	e5.Dimensions = 384
	e5.params = sentence.Params{Window: 512, Pooling: sentence.Mean, QueryPrompt: e5Query, PassagePrompt: e5Passage}

	multilingual := stock("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
		"e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
		checksum{"6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e", 645},
		checksum{"2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8", 9081518},
		checksum{"eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b", 470641600})
	multilingual.Description = "About 50 languages, also across them; half as fast"
	multilingual.Dimensions = 384
	multilingual.params = sentence.Params{Window: 128, Pooling: sentence.Mean}

	reranker := stock(defaultReranker, "233902d25c440f23af6f7d6e94d2946bac0bee0a",
		checksum{"380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc", 794},
		bertTokenizer,
		checksum{"821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae", 90870598})
	reranker.Description = "English; trained on web search"
	reranker.task = sentence.Ranking
	reranker.params = sentence.Params{Window: 512, Pooling: sentence.Mean}
	// The model was renamed from L-6 to L6. Exports and many guides still have the earlier name.
	reranker.Aliases = append(reranker.Aliases,
		"cross-encoder/ms-marco-MiniLM-L-6-v2", "ms-marco-MiniLM-L-6-v2", "Xenova/ms-marco-MiniLM-L-6-v2")

	return []stockModel{miniLM, mpnet, e5, multilingual, reranker}
}

func knownModels(task sentence.Task) []sdk.KnownModel {
	var models []sdk.KnownModel
	for _, m := range catalog() {
		if m.task != task {
			continue
		}
		for _, f := range m.files {
			m.Bytes += f.Size
		}
		models = append(models, m.KnownModel)
	}
	return models
}

// hasName reports whether name is the model's name or one of its aliases. Like the hub, it ignores case.
func (m stockModel) hasName(name string) bool {
	same := func(s string) bool { return strings.EqualFold(s, name) }
	return same(m.Name) || slices.ContainsFunc(m.Aliases, same)
}
