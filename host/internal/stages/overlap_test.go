package stages

import (
	"fmt"
	"strings"
	"testing"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/sdk"
)

func installedLoader(name, globs string) *Module {
	loader := sdk.Loader{Info: sdk.Info{Name: name}, Match: strings.Fields(globs)}
	description := sdk.Module{Loaders: []sdk.Loader{loader}}
	return &Module{Module: &plugin.Module{Description: description}, Installed: &backend.Module{}}
}

func TestOverlaps(t *testing.T) {
	for _, c := range []struct {
		first, second, shared string
		secondInUse           bool
	}{
		{"*.eml", "*.EML", "[*.EML]", false},
		{"*.eml", "*.eml *.mbox", "[*.eml]", true},
		{"*.eml", "*.{eml,mbox}", "[*.eml]", true},
		{"**/*.eml", "*.eml", "[*.eml]", false},
		{"*.eml", "mail/**/*.eml", "[mail/**/*.eml]", false},
		{"*.tar.gz", "*.gz", "[*.tar.gz]", true},
		{"?.eml", "*.eml", "[?.eml]", true},
		{"mail/*/a", "mail/**/a", "[mail/*/a]", true},
		{"*.eml", "*.emlx", "", true},
	} {
		registry := Registry{modules: []*Module{installedLoader("first", c.first), installedLoader("second", c.second)}}
		overlaps := registry.Overlaps(config.Config{})
		shared := ""
		for _, overlap := range overlaps.List {
			shared += fmt.Sprint(overlap.Matches)
		}
		inUse := overlaps.InUse(sdk.KindLoader, "second")
		if shared != c.shared || inUse != c.secondInUse || !overlaps.InUse(sdk.KindLoader, "first") {
			t.Errorf("%+v: got %s, and in use: %v", c, shared, inUse)
		}
	}
}
