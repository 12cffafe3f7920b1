package onnx

import (
	"regexp"

	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

// E5 models were trained with these prompts.
const (
	e5Query   = "query: "
	e5Passage = "passage: "
)

// e5Name matches an E5 model's name, a folder that is named after it, and its snapshot in the Hugging Face cache. It
// leaves out the "instruct" variants, which take other prompts.
const e5Name = `(?i)\be5-(small|base|large)(-v2|-unsupervised)?([/\\]snapshots[/\\]\w+)?$`

// addCardPrompts gives an E5 model the prompts that are in its model card and not in its files.
func addCardPrompts(spec *sentence.Spec, name string) {
	isE5, _ := regexp.MatchString(e5Name, name)
	if isE5 && spec.QueryPrompt == "" && spec.PassagePrompt == "" {
		spec.QueryPrompt = e5Query
		spec.PassagePrompt = e5Passage
	}
}

// These settings have the same names in the openai embedder.
const (
	queryPrefixKey   = "query_prefix"
	passagePrefixKey = "passage_prefix"
)

func prefixSettings() []sdk.Setting {
	return []sdk.Setting{
		{Name: queryPrefixKey, Type: sdk.String, Description: "Goes before a query, in place of the model's prompt."},
		{Name: passagePrefixKey, Type: sdk.String, Description: "The same for a passage."},
	}
}

// prefix is a setting's value. One that is set and empty removes the model's prompt.
type prefix struct {
	text  string
	isSet bool
}

func prefixOf(settings sdk.Settings, key string) prefix {
	text, isSet := settings[key].(string)
	return prefix{text, isSet}
}

// setPrompts gives a model the user's prefixes, or else the prompts of its files or its card.
func (c choice) setPrompts(spec *sentence.Spec) {
	addCardPrompts(spec, c.name)
	if c.queryPrefix.isSet {
		spec.QueryPrompt = c.queryPrefix.text
	}
	if c.passagePrefix.isSet {
		spec.PassagePrompt = c.passagePrefix.text
	}
}
