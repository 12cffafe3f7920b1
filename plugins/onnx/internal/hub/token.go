package hub

import (
	"cmp"
	"os"
	"strings"

	"github.com/anole/anole/plugins/onnx/internal/download"
)

// token returns the user's token for the endpoint in use, or "". The file that "hf auth login" saves does not say which
// hub it is for, so it is sent only to the public hub. A mirror gets a token only from the environment, where its
// address is set too.
func token() string {
	given := strings.TrimSpace(os.Getenv("HF_TOKEN"))
	if given != "" || endpoint() != publicHub+"/" || download.IsOn("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
		return given
	}
	// Most users have no such file, and need none.
	saved, _ := os.ReadFile(cmp.Or(expandHome(os.Getenv("HF_TOKEN_PATH")), under(hubHome(), "token")))
	return strings.TrimSpace(string(saved))
}
