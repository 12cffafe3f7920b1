package text

import (
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

const (
	rst  = "=====\nGuide\n=====\n\nSetup\n=====\n\nRun::\n\n  Not\n  ---\n\nMore\n----\n\n----\n\nUse\n==="
	adoc = "= Guide\n\n== Setup\n\n----\n== Not\n----\n\n|===\n|a\n|==="
	log  = "2025-03-01 10:00:00 failed\nTraceback:\n  at 10:00:00\n\n[10:00:01] again"
)

func TestOtherFormatsHaveTheirStructure(t *testing.T) {
	d := loadtest.Want(t, Loader(), "a.RST", rst, rst)
	loadtest.Blocks(t, d, sdk.BlockHeading, "#Guide", "##Setup", "###More", "##Use")
	loadtest.Blocks(t, d, sdk.BlockCode, "\n  Not\n  ---")
	d = loadtest.Want(t, Loader(), "a.adoc", adoc, adoc)
	loadtest.Blocks(t, d, sdk.BlockHeading, "#Guide", "##Setup")
	if loadtest.Blocks(t, d, sdk.BlockTable, "|===\n|a\n|==="); d.Title != "Guide" {
		t.Error(d.Title)
	}
	d = loadtest.Want(t, Loader(), "a.log", log, log)
	loadtest.Blocks(t, d, sdk.BlockRecord, "2025-03-01 10:00:00 failed\nTraceback:\n  at 10:00:00", "[10:00:01] again")
}

func FuzzSections(f *testing.F) {
	for _, seed := range []string{rst, adoc, log} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		for extension := range scanners {
			_, _ = loadtest.Try(t, Loader(), extension, data)
		}
	})
}
