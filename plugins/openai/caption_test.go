package openai

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/anole/anole/sdk"
)

func TestCaption(t *testing.T) {
	settings := chatServer(t, func(_ map[string]any, body string) (int, string) {
		if !strings.Contains(body, `"data:image/png;base64,YWJj"`) {
			return 200, ""
		}
		return 200, `{"choices": [{"message": {"content": "A flow\nchart."}}]}`
	})
	got, err := caption(settings, []sdk.Image{{MediaType: "image/png", Data: []byte("abc")}, {}})
	if err != nil || got[0].Text != "A flow chart." || got[1].Err == nil {
		t.Errorf("got %v, %v", got, err)
	}
}

// chatServer answers each request's options and text with a status and a body.
func chatServer(t *testing.T, respond func(options map[string]any, body string) (int, string)) sdk.Settings {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var options map[string]any
		err := json.Unmarshal(body, &options)
		if err != nil || r.URL.Path != "/v1/chat/completions" {
			t.Error(r.URL, err)
		}
		status, reply := respond(options, string(body))
		answer(w, status, reply)
	}))
	t.Cleanup(server.Close)
	return sdk.Settings{"url": server.URL, "model": "m"}
}

const described = `{"choices": [{"message": {"content": "<think>Hm.</think> A cat."}, "finish_reason": "stop"}]}`

func TestCaptionByAReasoningModel(t *testing.T) {
	requests := 0
	settings := chatServer(t, func(options map[string]any, _ string) (int, string) {
		requests++
		limit, _ := options["max_completion_tokens"].(float64)
		switch {
		case options["max_tokens"] != nil:
			return 400, `{"error": {"message": "Unsupported parameter: 'max_tokens' is not supported ` +
				`with this model. Use 'max_completion_tokens' instead."}}`
		case options["temperature"] != nil:
			return 400, `{"error": {"message": "Unsupported value: 'temperature' does not support 0 with this model."}}`
		case limit < 2000:
			return 200, `{"choices": [{"message": {"content": ""}, "finish_reason": "length"}]}`
		}
		return 200, described
	})
	got, err := caption(settings, make([]sdk.Image, 2))
	if err != nil || got[0].Text != "A cat." || got[1].Text != "A cat." || requests != 5 {
		t.Errorf("got %v, %v after %d requests", got, err, requests)
	}
}

func TestCaptionsOutliveAFailure(t *testing.T) {
	settings := chatServer(t, func(_ map[string]any, body string) (int, string) {
		switch {
		case strings.Contains(body, "image/upsetting"):
			return 500, "failed to decode"
		case strings.Contains(body, "image/last"):
			return 401, "the key has expired"
		}
		return 200, described
	})
	got, err := caption(settings, []sdk.Image{{MediaType: "image/upsetting"}, {}, {MediaType: "image/last"}, {}})
	if err != nil || got[0].Err == nil || got[1].Text != "A cat." || got[2].Err == nil || got[3].Err == nil {
		t.Errorf("got %v, %v", got, err)
	}
}
