package hub

import (
	"path/filepath"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

func TestTheSavedTokenIsForThePublicHubAlone(t *testing.T) {
	variables := []string{"HF_ENDPOINT", "HF_TOKEN", "HF_TOKEN_PATH", "HF_HUB_DISABLE_IMPLICIT_TOKEN"}
	home := testenv.Folder(t, map[string]string{"token": "saved\n", "other": "moved"})
	for name, c := range map[string]struct{ variable, value, want string }{
		"by default":         {"HF_ENDPOINT", "", "saved"},
		"the hub by name":    {"HF_ENDPOINT", publicHub + "/", "saved"},
		"a mirror":           {"HF_ENDPOINT", "https://mirror.example", ""},
		"a longer host name": {"HF_ENDPOINT", publicHub + ".example", ""},
		"the environment":    {"HF_TOKEN", "given", "given"},
		"another file":       {"HF_TOKEN_PATH", filepath.Join(home, "other"), "moved"},
		"turned off":         {"HF_HUB_DISABLE_IMPLICIT_TOKEN", "1", ""},
	} {
		t.Run(name, func(t *testing.T) {
			for _, variable := range variables {
				t.Setenv(variable, "")
			}
			t.Setenv("HF_HOME", home)
			t.Setenv(c.variable, c.value)
			got := token()
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
