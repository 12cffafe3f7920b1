// Package misfit is a module that misbehaves on request. Each input's text
// names what to do with it; any other text is handled properly.
package misfit

import (
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/anole/anole/sdk"
)

// version is set at link time, to make a second release.
var version = "1"

// Module offers one plugin of each kind, all named "misfit".
func Module() sdk.Module {
	suffix := sdk.Setting{Name: "suffix", Type: sdk.String, Default: "v" + version}
	info := sdk.Info{Name: "misfit", Prepare: prepare, Settings: []sdk.Setting{suffix}}
	return sdk.Module{
		Name: "misfit", Version: version, MaxCalls: 2,
		Loaders:    []sdk.Loader{{Info: info, Match: []string{"*.odd"}, Load: load}},
		Chunkers:   []sdk.Chunker{{Info: info, Chunk: chunk}},
		Embedders:  []sdk.Embedder{{Info: info, Embed: embed}},
		Rerankers:  []sdk.Reranker{{Info: info, Rerank: rerank}},
		Captioners: []sdk.Captioner{{Info: info, Caption: caption}},
	}
}

var (
	hoard          [][]byte
	spins          int
	loads, running atomic.Int32
	fetch          func(url string) // through Extism, so in Wasm only
)

func load(settings sdk.Settings, f sdk.File) ([]sdk.Document, error) {
	count := loads.Add(1)
	defer running.Add(-1)
	beside := running.Add(1)

	text := string(f.Data)
	verb, argument, _ := strings.Cut(strings.TrimSpace(text), " ")
	switch verb {
	case "loop":
		fmt.Fprintln(os.Stderr, "looping")
		for {
			spins++
		}
	case "allocate":
		for {
			hoard = append(hoard, []byte(strings.Repeat("x", 4<<20)))
		}
	case "recurse":
		recurse(0)
	case "panic":
		panic("the misfit gave up")
	case "exit":
		fmt.Fprintln(os.Stderr, "last words")
		os.Exit(len(argument))
	case "flood":
		line := strings.Repeat("noise ", 100)
		for range 10_000 {
			fmt.Println(line)
			fmt.Fprint(os.Stderr, line)
		}
	case "refuse":
		return nil, sdk.Errorf(sdk.Code(argument), "refused \x1b[31mloudly")
	case "nan":
		return []sdk.Document{{Metadata: map[string]any{"n": math.NaN()}}}, nil
	case "huge":
		text = strings.Repeat("x", 300<<20)
	case "suffix":
		text = argument + " " + settings.String("suffix")
	case "garble":
		text = "\xff"
	case "sleep": // It answers with the number of calls that were running when it began.
		fmt.Fprintln(os.Stderr, "sleeping")
		d, _ := time.ParseDuration(argument)
		time.Sleep(d)
		text = fmt.Sprint(beside)
	case "count":
		text = fmt.Sprint(count)
	case "setting":
		text = settings.String(argument)
	case "environment":
		text = strings.Join(os.Environ(), "\n")
	case "year":
		text = fmt.Sprint(time.Now().Year())
	case "read":
		data, err := os.ReadFile(argument)
		return []sdk.Document{{Text: string(data)}}, err
	case "fetch":
		fetch(argument)
	case "stdin":
		data, err := io.ReadAll(os.Stdin)
		return []sdk.Document{{Text: string(data)}}, err
	}
	return []sdk.Document{{Text: text}}, nil
}

func recurse(depth int) int {
	var frame [256]int
	frame[depth%len(frame)] = depth
	return recurse(depth+1) + frame[spins%len(frame)]
}

func chunk(_ sdk.Settings, d sdk.Document) ([]sdk.Range, error) {
	switch {
	case d.Image != nil || d.Links != nil || d.Warnings != nil:
		return nil, fmt.Errorf("was sent more than a chunker needs")
	case d.Text == "beyond":
		return []sdk.Range{{End: 100}}, nil
	}
	return []sdk.Range{{End: len(d.Text)}}, nil
}

func prepare(settings sdk.Settings, goal sdk.Goal) (sdk.Status, error) {
	switch {
	case settings.Bool("offline"):
		return sdk.Status{}, sdk.Errorf(sdk.Unavailable, "there is no network")
	case settings.Bool("nameless"):
		return sdk.Status{}, nil
	case goal == sdk.Fetch && settings.String("suffix") == "":
		return sdk.Status{Progress: &sdk.Progress{Task: "downloading", Done: 1, Total: 2}}, nil
	}
	return sdk.Status{Model: &sdk.Model{ID: "m@1", Name: "m", Dimensions: 2}}, nil
}

func embed(_ sdk.Settings, purpose sdk.Purpose, inputs []sdk.Input) ([]sdk.Embedding, error) {
	var out []sdk.Embedding
	for _, in := range inputs {
		vector := []float32{3, 4}
		if purpose == sdk.Query {
			vector = []float32{4, 3}
		}
		switch in.Text {
		case "nan", "nan!": // The second is for texts that must get past the loader, which fails on "nan".
			vector[0] = float32(math.NaN())
		case "wide":
			vector = append(vector, 5)
		case "drop":
			continue
		case "spoil":
			return nil, fmt.Errorf("spoiled the batch")
		case "offline":
			return nil, sdk.Errorf(sdk.Unavailable, "there is no network")
		}
		out = append(out, sdk.Embedding{Windows: []sdk.Window{{Range: sdk.Range{End: len(in.Text)}, Vector: vector}}})
	}
	return out, nil
}

// rerank scores each candidate twice as high as before.
func rerank(_ sdk.Settings, search sdk.Search, candidates []sdk.Candidate) ([]sdk.Score, error) {
	for strings.HasPrefix(search.Query, "loop") {
		spins++
	}
	out := make([]sdk.Score, len(candidates))
	for i, c := range candidates {
		out[i] = sdk.Score{Value: 2 * c.Score, Parts: map[string]float64{search.Query: 1}}
	}
	return out, nil
}

func caption(_ sdk.Settings, images []sdk.Image) ([]sdk.Caption, error) {
	out := make([]sdk.Caption, len(images))
	for i, image := range images {
		out[i].Text = string(image.Data)
	}
	return out, nil
}
