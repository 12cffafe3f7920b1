package host_test

import (
	"fmt"
	"testing"
)

// expectLinks compares a document's links and its backlinks.
func expectLinks(t *testing.T, k *kb, source, want string) {
	t.Helper()
	r := k.read(source)
	if got := fmt.Sprint(r.Links, r.Backlinks); got != want {
		t.Errorf("%s: %s, want %s", source, got, want)
	}
}

func TestLinksAndBacklinks(t *testing.T) {
	k := newKB(t, map[string]string{
		"home.md": "[a](ops/keys.md#top) [b](ops/) [[Key rotation|how]] [c](my%20notes) " +
			"[d](https://example.com/keys.md) [e](#here) [f](gone.md) [[The Big Plan]] `[[code]]` [g](/dev/keys)",
		"ops/README.md":       "[[keys]] [up](../home.html)",
		"ops/keys.md":         "oak",
		"dev/keys.md":         "[[keys]] [[ops/keys#top]]",
		"ops/key-rotation.md": "elm",
		"my notes.md":         "fir",
		"plan.md":             "# The big plan",
		"code.md":             "ash",
	})
	k.ingest(hashed, ".")
	expectLinks(t, k, "home.md",
		"[ops/keys.md ops/README.md ops/key-rotation.md my notes.md plan.md dev/keys.md] [ops/README.md]")
	expectLinks(t, k, "ops/keys.md", "[] [dev/keys.md home.md ops/README.md]")
	expectLinks(t, k, "dev/keys.md", "[ops/keys.md] [home.md]")
	expectLinks(t, k, "ops/README.md", "[ops/keys.md home.md] [home.md]")
	expectLinks(t, k, "plan.md", "[] [home.md]")

	k.remove("dev/keys.md")
	k.write("home.md", "[f](gone.md)")
	k.write("gone.md", "back")
	k.ingest(nil, ".")
	expectLinks(t, k, "ops/keys.md", "[] [ops/README.md]")
	expectLinks(t, k, "gone.md", "[] [home.md]")
}

func TestAliasesAndFrontMatterLink(t *testing.T) {
	k := newKB(t, map[string]string{
		"sourdough.md": "---\naliases: [Wild yeast, Rye, Flour/water]\n---\noak",
		"rye.md":       "elm",
		"yeast.md":     "# Wild yeast",
		"monday.md":    "[[wild yeast|it]] [[Rye]]",
		"tuesday.md":   "---\nup: [[Sourdough#Starter]]\n---\nfir",
		"friday.md":    "[[Flour/water]]",
	})
	k.ingest(hashed, ".")
	// A file's name comes before an alias, and an alias before a title.
	expectLinks(t, k, "monday.md", "[sourdough.md rye.md] []")
	expectLinks(t, k, "sourdough.md", "[] [friday.md monday.md tuesday.md]")

	k.remove("sourdough.md")
	k.ingest(nil, ".")
	expectLinks(t, k, "monday.md", "[yeast.md rye.md] []")
}
