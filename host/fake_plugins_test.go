package host_test

import (
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"math/rand/v2"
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
		Sources: []sdk.Source{shelfSource()},
		Name:    "trial", Version: "1",
		Transformers: []sdk.Transformer{editor()},
		Loaders: []sdk.Loader{zipLoader(), {
			Info: sdk.Info{Name: "book"}, Match: []string{"*.book"},
			// Each line is a document, and "|" turns a page.
			Load: func(_ sdk.Settings, f sdk.File) (docs []sdk.Document, _ error) {
				for line := range strings.Lines(string(f.Data)) {
					key, pages, _ := strings.Cut(strings.TrimSpace(line), ":")
					if key == "panic" {
						panic("torn page")
					}
					if key == "locked" {
						return nil, sdk.Errorf(sdk.Encrypted, "it needs a password")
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
		Captioners: []sdk.Captioner{{
			// It adds each caption to a file, and is down while there is none.
			Info: sdk.Info{Name: "logged", Settings: []sdk.Setting{{Name: "file", Type: sdk.String}}},
			Caption: func(s sdk.Settings, images []sdk.Image) (captions []sdk.Caption, _ error) {
				log, err := os.OpenFile(s.String("file"), os.O_WRONLY|os.O_APPEND, 0)
				if err != nil {
					return nil, sdk.Errorf(sdk.Unavailable, "the captioner is down")
				}
				for _, image := range images {
					caption := fmt.Sprint("shows ", crc32.ChecksumIEEE(image.Data))
					captions = append(captions, sdk.Caption{Text: caption})
					fmt.Fprintln(log, caption)
				}
				return captions, log.Close()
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

// multimodal returns settings under which pictures are captioned while the file .captions exists.
func (k *kb) multimodal() settings {
	return settings{
		"mode": "multimodal", "embedder.plugin": "hash", "image_embedder.plugin": "none",
		"captioner.plugin": "logged", "captioner.file": k.path(".captions"),
	}
}

// picture returns a PNG file that no other seed gives.
func picture(seed uint64) string {
	img := image.NewGray(image.Rect(0, 0, 16, 16))
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range img.Pix {
		img.Pix[i] = uint8(random.Uint32())
	}
	var file strings.Builder
	_ = png.Encode(&file, img) // A builder cannot fail.
	return file.String()
}
