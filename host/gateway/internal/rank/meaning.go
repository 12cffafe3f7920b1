package rank

import (
	"slices"
	"strings"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/sdk"
)

// The shares of a tool's similarity to a request, which add up to 1. They were fitted on the tuning sets that
// docs/benchmarks.md names.
const (
	// A name tells siblings apart, but a made-up one such as "SkyCast" drags a short description's vector away from its
	// meaning. So the name and the description are embedded both together and apart.
	namedShare       = 0.28
	nameShare        = 0.12
	descriptionShare = 0.25
	// The first sentence says what a tool does. It is embedded apart too, or the advice that follows would drown it.
	sentenceShare = 0.20
	// A request for "a plumber" is near one word of "Hire plumbers, electricians and handymen", and less near the
	// whole sentence.
	nearestWordShare = 0.15
)

// maxWords bounds the words of a tool that are embedded on their own.
const maxWords = 32

// A view is one text that stands for a tool.
type view struct {
	sdk.Input
	share float32
}

// views returns the texts that a request is compared with, and the content words of the name and the first sentence.
func (t Tool) views(language *analysis.Language) (texts []view, words []sdk.Input) {
	name := clip(spelledOut(t.Name))
	description := t.prose()
	sentence, _, _ := strings.Cut(description, ". ")
	texts = []view{
		{sdk.Input{Context: strings.TrimSpace(spelledOut(t.Server) + " " + name), Text: sentence}, namedShare},
		{sdk.Input{Text: name}, nameShare},
		{sdk.Input{Text: description}, descriptionShare},
		{sdk.Input{Text: sentence}, sentenceShare},
	}
	var tokenizer analysis.Tokenizer
	tokenizer.Scan(name+" "+sentence, func(token analysis.Token) {
		word := sdk.Input{Text: string(token.Text)}
		isContentWord := token.Kind == analysis.Word && len(word.Text) > 1 && !language.IsStop(word.Text)
		if isContentWord && len(words) < maxWords && !slices.Contains(words, word) {
			words = append(words, word)
		}
	})
	return texts, words
}

// A meaning is the vectors of one tool. It is empty if the model could embed none of its texts.
type meaning struct {
	// texts is the weighted mean of the views' vectors, so one product with it is the weighted mean of their cosines.
	texts []float32
	words [][]float32
}

// meaningsOf embeds the tools of a group.
func meaningsOf(g Group, language *analysis.Language, embed func([]sdk.Input) (vectors, error)) ([]meaning, error) {
	texts := make([][]view, len(g.Tools))
	words := make([][]sdk.Input, len(g.Tools))
	var inputs []sdk.Input
	for i, t := range g.Tools {
		texts[i], words[i] = t.views(language)
		for _, text := range texts[i] {
			inputs = append(inputs, text.Input)
		}
		inputs = append(inputs, words[i]...)
	}
	embedded, err := embed(inputs)
	if err != nil {
		return nil, err
	}
	meanings := make([]meaning, len(g.Tools))
	for i := range meanings {
		meanings[i].texts = weightedMean(texts[i], embedded)
		for _, word := range words[i] {
			if embedded[word] != nil {
				meanings[i].words = append(meanings[i].words, embedded[word])
			}
		}
	}
	return meanings, nil
}

func weightedMean(views []view, embedded vectors) (mean []float32) {
	views = slices.DeleteFunc(views, func(v view) bool { return embedded[v.Input] == nil })
	var total float32
	for _, v := range views {
		total += v.share
	}
	for _, v := range views {
		vector := embedded[v.Input]
		if mean == nil {
			mean = make([]float32, len(vector))
		}
		for i, x := range vector {
			mean[i] += x * v.share / total
		}
	}
	return mean
}

// cosine returns the weighted mean of the tool's cosines with a request.
func (m meaning) cosine(request []float32) float64 {
	whole := dot(m.texts, request)
	if len(m.words) == 0 {
		return whole
	}
	nearest := -1.0
	for _, word := range m.words {
		nearest = max(nearest, dot(word, request))
	}
	return (1-nearestWordShare)*whole + nearestWordShare*nearest
}

func dot(a, b []float32) float64 {
	var sum float32
	for i := range min(len(a), len(b)) {
		sum += a[i] * b[i]
	}
	return float64(sum)
}

// similarities returns each tool's cosine with a request, rescaled so that an unrelated tool has about 0.
func similarities(tools []meaning, request []float32) []float64 {
	values := make([]float64, len(tools))
	var known []float64
	for i, tool := range tools {
		if tool.texts != nil {
			values[i] = tool.cosine(request)
			known = append(known, values[i])
		}
	}
	unrelated := baseline(known)
	for i, cosine := range values {
		values[i] = max(0, cosine-unrelated) / (1 - unrelated)
	}
	return values
}

// baseline estimates the cosine of an unrelated tool, which is near 0.1 for some models and 0.75 for others, from all
// tools but the nearest.
func baseline(cosines []float64) float64 {
	const (
		// If there are few tools, they may all be relevant. So their mean is scaled down, by half at this number.
		fewTools = 8
		// A higher mean is trusted however few the tools are. Only a model whose cosines are all high gives one.
		compressedMean = 0.6
		maxBaseline    = 0.85
	)
	if len(cosines) < 2 {
		return 0
	}
	sum := -slices.Max(cosines)
	for _, cosine := range cosines {
		sum += cosine
	}
	others := float64(len(cosines) - 1)
	mean := sum / others
	if mean > compressedMean {
		return min(mean, maxBaseline)
	}
	return max(0, mean*others/(others+fewTools))
}
