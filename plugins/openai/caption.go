package openai

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/anole/anole/sdk"
)

const defaultPrompt = "Describe this picture in a few sentences, so that a search can find it. Include any text that it shows."

func captioner() sdk.Captioner {
	return sdk.Captioner{
		Info: sdk.Info{
			Name: "openai", Description: "Asks a vision model on a server with OpenAI's chat API to describe each picture.",
			Settings: []sdk.Setting{
				{Name: "url", Type: sdk.String, NeedsTrust: true, Description: "The API's base, such as " + exampleURL + ". Without it, $" + urlVariable + "."},
				{Name: "model", Type: sdk.String, NeedsTrust: true, Description: "The model's name on that server."},
				{Name: "prompt", Type: sdk.String, Default: defaultPrompt, Description: "What the model is asked."},
			},
		},
		Caption: caption,
	}
}

func caption(settings sdk.Settings, pictures []sdk.Image) ([]sdk.Caption, error) {
	c, err := newClient(settings, sdk.Passage)
	if err != nil {
		return nil, sdk.Errorf(sdk.InvalidSettings, "%s", strings.ReplaceAll(err.Error(), "embedder.", "captioner."))
	}
	c.url = strings.Replace(c.url, "/embeddings", "/chat/completions", 1)
	captions := make([]sdk.Caption, len(pictures))
	for i, picture := range pictures {
		type object = map[string]any
		data, err := c.ask(object{"model": c.model, "temperature": 0, "max_tokens": 500, "messages": []object{{"role": "user", "content": []object{
			{"type": "text", "text": settings.String("prompt")},
			{"type": "image_url", "image_url": object{"url": "data:" + picture.MediaType + ";base64," + base64.StdEncoding.EncodeToString(picture.Data)}},
		}}}})
		if err != nil {
			return nil, err
		}
		var reply struct {
			Choices []struct{ Message struct{ Content string } }
		}
		if json.Unmarshal(data, &reply) != nil || len(reply.Choices) == 0 || strings.TrimSpace(reply.Choices[0].Message.Content) == "" {
			captions[i].Err = sdk.Errorf(sdk.Failed, "the server's reply has no description; check that the model takes pictures")
		} else {
			captions[i].Text = strings.Join(strings.Fields(reply.Choices[0].Message.Content), " ")
		}
	}
	return captions, nil
}
