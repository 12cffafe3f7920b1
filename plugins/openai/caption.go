package openai

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"image"
	"image/png"
	"regexp"
	"strings"

	"github.com/anole/anole/plugins/internal/endpoint"
	"github.com/anole/anole/sdk"
)

const (
	defaultPrompt = "Describe this picture in a few sentences, so that a search can find it. " +
		"Include any text that it shows."

	// captionTokens stops a small model that repeats itself without end.
	captionTokens = 500
	// reasoningTokens is for a model whose thinking counts toward the limit.
	reasoningTokens = 8000
)

// thinking is what some servers leave at the start of a reasoning model's answer. It lacks its end if it was cut short.
var thinking = regexp.MustCompile(`(?s)^\s*<think>.*?(</think>|$)`)

func captioner() sdk.Captioner {
	prompt := sdk.Setting{
		Name: "prompt", Type: sdk.String, Default: defaultPrompt, Description: "What the model is asked.",
	}
	return sdk.Captioner{
		Info: sdk.Info{
			Name:        "openai",
			Description: "Asks a vision model on a server with OpenAI's chat API to describe each picture.",
			Settings:    []sdk.Setting{urlSetting, modelSetting, prompt},
		},
		Seconds: endpoint.CallSeconds,
		Caption: caption,
	}
}

// chat asks one vision model about pictures. Models differ in the options that they accept, and their names do not tell
// which, so the options are adjusted whenever the server rejects one.
type chat struct {
	*endpoint.Client
	model, prompt string

	setsTemperature bool
	// limitOption is the name under which the limit on tokens is sent.
	limitOption string
	limit       int
}

func caption(settings sdk.Settings, pictures []sdk.Image) ([]sdk.Caption, error) {
	server, err := connect("captioner", "/chat/completions", settings)
	if err != nil {
		return nil, err
	}
	c := &chat{
		Client: server, model: settings.String("model"), prompt: settings.String("prompt"),
		setsTemperature: true, limitOption: "max_tokens", limit: captionTokens,
	}
	captions := make([]sdk.Caption, len(pictures))
	for i, picture := range pictures {
		captions[i], err = c.describe(picture)
		if err == nil {
			continue
		}
		if i == 0 {
			return nil, err
		}
		// The captions so far may have taken minutes, so they are kept.
		for rest := i; rest < len(captions); rest++ {
			captions[rest].Err = err
		}
		break
	}
	return captions, nil
}

// describe asks for the caption of one picture. A failure of that picture alone is returned within the caption. An
// error means that any other picture would fail too.
func (c *chat) describe(picture sdk.Image) (sdk.Caption, error) {
	for {
		data, err := c.Post(endpoint.Request{Body: c.body(picture), Control: c.body(blankPicture()), MaxFailures: 2})
		if endpoint.IsRefusal(err) {
			if c.adjustOptions(err.Error()) {
				continue
			}
			return sdk.Caption{Err: err}, nil
		}
		if err != nil {
			return sdk.Caption{}, err
		}
		text, wasCutShort := answerOf(data)
		if text != "" {
			return sdk.Caption{Text: text}, nil
		}
		if !wasCutShort {
			return failedCaption("the server's reply has no description; check that the model takes pictures"), nil
		}
		if c.limit == reasoningTokens {
			return failedCaption("the model thought for too long to answer; choose one that reasons less"), nil
		}
		c.limit = reasoningTokens
	}
}

func failedCaption(reason string) sdk.Caption {
	return sdk.Caption{Err: sdk.Errorf(sdk.Failed, "%s", reason)}
}

// adjustOptions replaces or drops the option that a refusal names, and reports whether there was one.
func (c *chat) adjustOptions(refusal string) bool {
	switch {
	case c.limitOption == "max_tokens" && strings.Contains(refusal, "max_completion_tokens"):
		c.limitOption = "max_completion_tokens"
	case c.setsTemperature && strings.Contains(refusal, "temperature"):
		c.setsTemperature = false
	default:
		return false
	}
	return true
}

func (c *chat) body(picture sdk.Image) map[string]any {
	type object = map[string]any
	address := "data:" + picture.MediaType + ";base64," + base64.StdEncoding.EncodeToString(picture.Data)
	content := []object{
		{"type": "text", "text": c.prompt},
		{"type": "image_url", "image_url": object{"url": address}},
	}
	body := object{"model": c.model, "messages": []object{{"role": "user", "content": content}}, c.limitOption: c.limit}
	if c.setsTemperature {
		body["temperature"] = 0
	}
	return body
}

// answerOf returns a reply's words on one line, and whether the limit on tokens ended them.
func answerOf(data []byte) (text string, wasCutShort bool) {
	var reply struct {
		Choices []struct {
			Message      struct{ Content string }
			FinishReason string `json:"finish_reason"`
		}
	}
	if json.Unmarshal(data, &reply) != nil || len(reply.Choices) == 0 {
		return "", false
	}
	choice := reply.Choices[0]
	words := strings.Fields(thinking.ReplaceAllString(choice.Message.Content, ""))
	return strings.Join(words, " "), choice.FinishReason == "length"
}

// blankPicture returns a picture that any vision model accepts.
func blankPicture() sdk.Image {
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, 64, 64))) // Writing to memory cannot fail.
	return sdk.Image{MediaType: "image/png", Data: data.Bytes()}
}
