package host_test

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"strings"

	"github.com/anole/anole/plugins/hash"
	"github.com/anole/anole/sdk"
)

// fakeModule has a plugin of each kind that the tests need to control, as a third party might write them.
func fakeModule() sdk.Module {
	return sdk.Module{
		Name: "fake", Version: "1",
		Sources:      []sdk.Source{shelfSource()},
		Loaders:      []sdk.Loader{zipLoader(), bookLoader()},
		Transformers: []sdk.Transformer{editor()},
		Embedders:    []sdk.Embedder{fakeEmbedder()},
		Captioners:   []sdk.Captioner{loggingCaptioner()},
		Rerankers: []sdk.Reranker{
			{Info: sdk.Info{Name: "longest"}, Rerank: preferLong},
			{Info: sdk.Info{Name: "shortest"}, Rerank: preferShort, Needs: []string{"longest"}},
			{Info: sdk.Info{Name: "broken"}, Rerank: failToRerank},
		},
	}
}

// bookLoader reads "one:oak|elm" as a document with the key "one" and two pages. Each line is a document.
// The key "panic" crashes the loader, and "locked" makes the file count as encrypted.
func bookLoader() sdk.Loader {
	load := func(_ sdk.Settings, f sdk.File) (docs []sdk.Document, _ error) {
		for line := range strings.Lines(string(f.Data)) {
			key, pages, _ := strings.Cut(strings.TrimSpace(line), ":")
			switch key {
			case "panic":
				panic("torn page")
			case "locked":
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
	}
	return sdk.Loader{Info: sdk.Info{Name: "book"}, Match: []string{"*.book"}, Load: load}
}

// fakeEmbedder hashes words, and refuses a text that has "poison". A test controls its model through a file, whose
// text is the model's id or "downloading". Without the file, the machine counts as offline.
func fakeEmbedder() sdk.Embedder {
	const dimensions = 64
	prepare := func(s sdk.Settings, _ sdk.Goal) (sdk.Status, error) {
		id, err := os.ReadFile(s.String("file"))
		if err != nil {
			return sdk.Status{}, sdk.Errorf(sdk.Unavailable, "the machine is offline")
		}
		// The file is empty for a moment while a test writes it.
		if string(id) == "downloading" || len(id) == 0 {
			return sdk.Status{Progress: &sdk.Progress{Task: "downloading", Done: 1, Total: 2}}, nil
		}
		return sdk.Status{Model: &sdk.Model{ID: string(id), Name: "fake", Dimensions: dimensions}}, nil
	}
	embed := func(_ sdk.Settings, purpose sdk.Purpose, inputs []sdk.Input) ([]sdk.Embedding, error) {
		embeddings, err := hash.Embedder().Embed(sdk.Settings{"dimensions": dimensions}, purpose, inputs)
		for i, input := range inputs {
			if strings.Contains(input.Text, "poison") {
				embeddings[i] = sdk.Embedding{Err: errors.New("it choked")}
			}
		}
		return embeddings, err
	}
	file := sdk.Setting{Name: "file", Type: sdk.String, NeedsTrust: true}
	return sdk.Embedder{Info: sdk.Info{Name: "fake", Settings: []sdk.Setting{file}, Prepare: prepare}, Embed: embed}
}

// loggingCaptioner appends each caption to a file, and is down while that file does not exist.
func loggingCaptioner() sdk.Captioner {
	caption := func(s sdk.Settings, images []sdk.Image) (captions []sdk.Caption, _ error) {
		log, err := os.OpenFile(s.String("file"), os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return nil, sdk.Errorf(sdk.Unavailable, "the captioner is down")
		}
		for _, image := range images {
			text := fmt.Sprint("shows ", crc32.ChecksumIEEE(image.Data))
			captions = append(captions, sdk.Caption{Text: text})
			fmt.Fprintln(log, text)
		}
		return captions, log.Close()
	}
	file := sdk.Setting{Name: "file", Type: sdk.String}
	return sdk.Captioner{Info: sdk.Info{Name: "logged", Settings: []sdk.Setting{file}}, Caption: caption}
}

func preferLong(_ sdk.Settings, _ sdk.Search, hits []sdk.Candidate) (scores []sdk.Score, _ error) {
	for _, hit := range hits {
		length := float64(len(hit.Text))
		scores = append(scores, sdk.Score{Value: min(1, length/100), Parts: map[string]float64{"length": length}})
	}
	return scores, nil
}

func preferShort(_ sdk.Settings, _ sdk.Search, hits []sdk.Candidate) (scores []sdk.Score, _ error) {
	for _, hit := range hits {
		scores = append(scores, sdk.Score{Value: 1 - hit.Scores["longest"]})
	}
	return scores, nil
}

func failToRerank(_ sdk.Settings, search sdk.Search, _ []sdk.Candidate) ([]sdk.Score, error) {
	return nil, fmt.Errorf("no idea about %s", search.Query)
}

// fakeModel returns settings under which the file .model controls the embedding model; see [fakeEmbedder].
func (k *kb) fakeModel() settings {
	return settings{"embedder.plugin": "fake", "embedder.file": k.path(".model")}
}

// multimodal returns settings under which pictures are captioned while the file .captions exists.
func (k *kb) multimodal() settings {
	return settings{
		"mode": "multimodal", "embedder.plugin": "hash", "image_embedder.plugin": "none",
		"captioner.plugin": "logged", "captioner.file": k.path(".captions"),
	}
}
