package onnx

import (
	"regexp"

	"github.com/anole/anole/plugins/onnx/internal/sentence"
)

// E5 models were trained with these, and say so only in their model cards.
const (
	e5Query   = "query: "
	e5Passage = "passage: "
)

// e5Name matches an E5 model's name, a folder called after it, and its
// snapshot in the Hugging Face cache. The instructed ones take other prompts.
const e5Name = `(?i)\be5-(small|base|large)(-v2|-unsupervised)?([/\\]snapshots[/\\]\w+)?$`

// addCardPrompts gives a model the prompts that its files leave out.
func addCardPrompts(spec *sentence.Spec, name string) {
	if e5, _ := regexp.MatchString(e5Name, name); e5 && spec.QueryPrompt == "" && spec.PassagePrompt == "" {
		spec.QueryPrompt, spec.PassagePrompt = e5Query, e5Passage
	}
}
