package plugintest_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/host/plugintest"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
)

// target picks a plugin of the test's module, and has it make a mistake. It also enters a folder of samples.
func target(t *testing.T, name, mistake string) plugintest.Target {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(testenv.Folder(t, map[string]string{
		"site/first": "a.md second", "site/second": "b.md", "site/a.md": "Oaks", "site/b.md": "Elms",
		"a.box": "Oaks", "a.glass": "", "pin.txt": "The PIN is 1717.\n", "queries.txt": "how much PTO\n",
	}))
	text := sdk.Module{Name: "stock", Loaders: []sdk.Loader{{Info: sdk.Info{Name: "text"}}}}
	stock := []plugin.Module{{Description: text, Command: []string{self}}}
	target := plugintest.Target{File: self, Plugin: name, Stock: stock}
	if mistake != "" {
		target.Settings = map[string]any{"mistake": mistake}
	}
	return target
}

func TestEachMistakeDrawsItsOwnCheck(t *testing.T) {
	samples := map[string]string{"pages": "site", "boxes": "a.box", "mask": "pin.txt", "jargon": "queries.txt"}
	for _, c := range []struct{ plugin, mistake, want string }{
		{"pages", "", ""},
		{"pages", "endless", "failed: lists its address"},
		{"pages", "wrong id", "failed: reads what it lists"},
		{"pages", "no version", "warning: gives each item a version"},
		{"pages", "new version", "failed: lists the same items again"},
		{"pages", "skips the known", "failed: lists the same items again"},
		{"pages", "hides errors", "failed: fails when its server does"},
		{"pages", "hides later errors", "failed: fails when its server does"},
		{"pages", "ignores the status", "failed: fails when its server does"},
		{"pages", "trusts the server", "failed: survives odd input"},
		{"boxes", "", ""},
		{"boxes", "same file", "failed: hands its parts on"},
		{"mask", "", ""},
		{"mask", "counts characters", "failed: handles ordinary input"},
		{"mask", "needs text", "warning: accepts any text"},
		{"mask", "only the first", "warning: leaves its own output alone"},
		{"mask", "idle", "warning: changes a sample"},
		{"jargon", "", ""},
		{"jargon", "heavy", "failed: handles ordinary input"},
		{"jargon", "echo", "warning: offers only new wordings"},
		{"jargon", "idle", "warning: expands a sample"},
	} {
		t.Run(c.plugin+"/"+c.mistake, func(t *testing.T) {
			report, err := plugintest.Test(t.Context(), target(t, c.plugin, c.mistake), samples[c.plugin])
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, check := range report.Checks {
				if check.Status != plugintest.Passed {
					got = append(got, check.Status+": "+check.Name)
				}
			}
			if strings.Join(got, "; ") != c.want || report.Success == strings.HasPrefix(c.want, "failed") {
				t.Errorf("got %q, want %q: %+v", got, c.want, report)
			}
		})
	}
}

func run(t *testing.T, name, mistake, input string) *plugintest.Output {
	t.Helper()
	out, err := plugintest.Run(t.Context(), target(t, name, mistake), input, "")
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestRunChoosesByTheInput(t *testing.T) {
	// The setting is one that the module's other loader lacks.
	out := run(t, "", "none", "a.box")
	if out.Plugin != "boxes" || out.Documents[0].Part.Name != "inner.md" || out.Documents[0].Part.Text != "Oaks" {
		t.Errorf("%+v", out)
	}
	_, err := plugintest.Run(t.Context(), target(t, "", ""), "pin.txt", "")
	if err == nil || !strings.Contains(err.Error(), "several plugins") {
		t.Errorf("for a file that no loader matches: %v", err)
	}
}

func TestRunTellsOfAPanicOnce(t *testing.T) {
	out := run(t, "", "", "a.glass")
	if !strings.Contains(out.Error, "crashed") || strings.Count(out.Log+out.Error, "it broke") != 1 {
		t.Errorf("%+v", out)
	}
	if strings.Contains(out.Error, "\n") {
		t.Errorf("the error has some of the trace: %s", out.Error)
	}
}

func TestRunListsAndReadsASite(t *testing.T) {
	out := run(t, "", "", "site")
	if len(out.Items) != 2 || out.Error != "" {
		t.Fatalf("%+v", out)
	}
	if filepath.Base(out.Items[1].ID) != "b.md" || out.Items[1].Text != "Elms" {
		t.Errorf("%+v", out)
	}
	out = run(t, "pages", "wrong id", "site")
	if !strings.Contains(out.Items[0].Error, "404") || !strings.Contains(out.Error, "2 of 2 items") {
		t.Errorf("%+v", out)
	}
}

func TestRunShowsTheChangedText(t *testing.T) {
	out := run(t, "mask", "", "pin.txt")
	if out.Change.Edits[0].Old != "7" || out.Documents[0].Text != "The PIN is 1#1#.\n" {
		t.Errorf("%+v", out)
	}
}

func TestRunTakesAnExpandersInputAsTheQuery(t *testing.T) {
	out := run(t, "jargon", "", "my PTO")
	if !slices.Equal(out.Alternatives, []sdk.Alternative{{Query: "my leave", Weight: 0.5}}) {
		t.Errorf("%+v", out)
	}
}
