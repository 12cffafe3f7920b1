package host_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/anole/anole/host"
)

func TestLinksAndBacklinks(t *testing.T) {
	k := newKB(t, map[string]string{
		"home.md": "[a](ops/keys.md#top) [b](ops/) [[Key rotation|how]] [c](my%20notes) [d](https://example.com/keys.md) [e](#here) [f](gone.md) " +
			"[[The Big Plan]] `[[code]]` [g](/dev/keys)",
		"ops/README.md":       "[[keys]] [up](../home.html)",
		"ops/keys.md":         "oak",
		"dev/keys.md":         "[[keys]] [[ops/keys#top]]",
		"ops/key-rotation.md": "elm",
		"my notes.md":         "fir",
		"plan.md":             "# The big plan",
		"code.md":             "ash",
	})
	k.ingest(hashed, ".")
	expect := func(source, want string) {
		t.Helper()
		r, err := k.Read(t.Context(), host.ReadRequest{Source: source})
		must(t, err)
		if got := fmt.Sprint(r.Links, r.Backlinks); got != want {
			t.Errorf("%s: %s, want %s", source, got, want)
		}
	}
	expect("home.md", "[ops/keys.md ops/README.md ops/key-rotation.md my notes.md plan.md dev/keys.md] [ops/README.md]")
	expect("ops/keys.md", "[] [dev/keys.md home.md ops/README.md]")
	expect("dev/keys.md", "[ops/keys.md] [home.md]")
	expect("ops/README.md", "[ops/keys.md home.md] [home.md]")
	expect("plan.md", "[] [home.md]")

	must(t, os.Remove(k.path("dev/keys.md")))
	k.write("home.md", "[f](gone.md)")
	k.write("gone.md", "back")
	k.ingest(nil, ".")
	expect("ops/keys.md", "[] [ops/README.md]")
	expect("gone.md", "[] [home.md]")
}
