package onnx

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
)

// cacheAsPython puts the tiny BERT where huggingface_hub would, and returns the repository's folder.
func cacheAsPython(t *testing.T, m *mirror) string {
	root := filepath.Join(m.home, "hub", "models--someone--tiny")
	testenv.Must(t, os.CopyFS(filepath.Join(root, "snapshots", "c0ffee"), os.DirFS(tiny(t, "bert"))))
	testenv.Write(t, filepath.Join(root, "refs", "main"), "c0ffee")
	return root
}

func TestAModelThatPythonCachedNeedsNoHub(t *testing.T) {
	for variable, value := range map[string]string{"HF_HUB_OFFLINE": "1", "HF_ENDPOINT": "unreachable://"} {
		t.Run(variable, func(t *testing.T) {
			m := newMirror(t, nil)
			cacheAsPython(t, m)
			hubAddress := os.Getenv("HF_ENDPOINT")
			t.Setenv(variable, value)
			model, _, err := fetch(newWorker(), mirrorSettings)
			testenv.Must(t, err)
			local := inspect(t, sdk.Settings{"model": tiny(t, "bert")})
			if model.ID != local.ID {
				t.Errorf("its ID is %s, and its folder's is %s", model.ID, local.ID)
			}

			// The hub may have moved on by the time that it can be reached.
			t.Setenv("HF_HUB_OFFLINE", "")
			t.Setenv("HF_ENDPOINT", hubAddress)
			_, _, err = fetch(newWorker(), mirrorSettings)
			if err != nil || m.requests.Load() != 0 {
				t.Errorf("got %v after %d requests", err, m.requests.Load())
			}
		})
	}
}

func TestACachedModelWhosePoolingIsUnknownIsNotGuessedAt(t *testing.T) {
	root := cacheAsPython(t, newMirror(t, nil))
	t.Setenv("HF_HUB_OFFLINE", "1")
	testenv.Must(t, os.Remove(filepath.Join(root, "snapshots", "c0ffee", "modules.json")))
	_, _, err := fetch(newWorker(), mirrorSettings)
	wantError(t, err, sdk.Unavailable, "HF_HUB_OFFLINE")

	testenv.Write(t, filepath.Join(root, ".no_exist", "c0ffee", "modules.json"), "")
	_, _, err = fetch(newWorker(), mirrorSettings)
	testenv.Must(t, err)
}
