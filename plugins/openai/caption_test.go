package openai

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/anole/anole/sdk"
)

func TestCaption(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.URL.Path == "/v1/chat/completions" && strings.Contains(string(body), `"data:image/png;base64,YWJj"`) {
			_, _ = io.WriteString(w, `{"choices": [{"message": {"content": "A flow\nchart."}}]}`)
		}
	}))
	defer server.Close()
	got, err := caption(sdk.Settings{"url": server.URL, "model": "m"}, []sdk.Image{{MediaType: "image/png", Data: []byte("abc")}, {}})
	if err != nil || got[0].Text != "A flow chart." || got[1].Err == nil {
		t.Errorf("got %v, %v", got, err)
	}
}
