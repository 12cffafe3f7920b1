package host_test

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/anole/anole/plugins/hash"
	"github.com/anole/anole/sdk"
)

// trialModule is what a third party might write. Tests steer its embedder
// through a file, whose text is the model's id, or "downloading".
func trialModule() sdk.Module {
	hashing, dimensions := hash.Embedder(), sdk.Settings{"dimensions": 64}
	byLength := func(_ sdk.Settings, _ sdk.Search, hits []sdk.Candidate) (scores []sdk.Score, _ error) {
		for _, hit := range hits {
			scores = append(scores, sdk.Score{Value: min(1, float64(len(hit.Text))/100), Parts: map[string]float64{"length": float64(len(hit.Text))}})
		}
		return scores, nil
	}
	return sdk.Module{
		Name: "trial", Version: "1",
		Loaders: []sdk.Loader{{
			Info: sdk.Info{Name: "book"}, Match: []string{"*.book"},
			// Each line is a document, and "|" turns a page.
			Load: func(_ sdk.Settings, f sdk.File) (docs []sdk.Document, _ error) {
				for line := range strings.Lines(string(f.Data)) {
					key, pages, _ := strings.Cut(strings.TrimSpace(line), ":")
					if key == "panic" {
						panic("torn page")
					}
					doc := sdk.Document{Key: key, ContentType: "book"}
					for i, page := range strings.Split(pages, "|") {
						doc.Marks = append(doc.Marks, sdk.Mark{At: len(doc.Text), Page: i + 1})
						doc.Text += page + "\n\n"
					}
					docs = append(docs, doc)
				}
				return docs, nil
			},
		}},
		Embedders: []sdk.Embedder{{
			Info: sdk.Info{
				Name: "steered", Settings: []sdk.Setting{{Name: "file", Type: sdk.String, NeedsTrust: true}},
				Prepare: func(s sdk.Settings, _ sdk.Goal) (sdk.Status, error) {
					switch id, err := os.ReadFile(s.String("file")); {
					case err != nil:
						return sdk.Status{}, sdk.Errorf(sdk.Unavailable, "the machine is offline")
					case string(id) == "downloading", len(id) == 0:
						return sdk.Status{Progress: &sdk.Progress{Task: "downloading", Done: 1, Total: 2}}, nil
					default:
						return sdk.Status{Model: &sdk.Model{ID: string(id), Name: "steered", Dimensions: 64}}, nil
					}
				},
			},
			Embed: func(_ sdk.Settings, p sdk.Purpose, inputs []sdk.Input) ([]sdk.Embedding, error) {
				out, err := hashing.Embed(dimensions, p, inputs)
				for i, in := range inputs {
					if strings.Contains(in.Text, "poison") {
						out[i] = sdk.Embedding{Err: errors.New("it choked")}
					}
				}
				return out, err
			},
		}},
		Rerankers: []sdk.Reranker{
			{Info: sdk.Info{Name: "longest"}, Rerank: byLength},
			{Info: sdk.Info{Name: "shortest"}, Needs: []string{"longest"},
				Rerank: func(_ sdk.Settings, _ sdk.Search, hits []sdk.Candidate) (scores []sdk.Score, _ error) {
					for _, hit := range hits {
						scores = append(scores, sdk.Score{Value: 1 - hit.Scores["longest"]})
					}
					return scores, nil
				}},
			{Info: sdk.Info{Name: "broken"}, Rerank: func(_ sdk.Settings, s sdk.Search, _ []sdk.Candidate) ([]sdk.Score, error) {
				return nil, fmt.Errorf("no idea about %s", s.Query)
			}},
		},
	}
}

func (k *kb) steered() settings {
	return settings{"embedder.plugin": "steered", "embedder.file": k.path(".model")}
}
