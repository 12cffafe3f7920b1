package table

import (
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

func TestATableThatNamesWouldSwellIsKeptAsTyped(t *testing.T) {
	name := strings.Repeat("depth", 12)
	header := "north " + name + ",south " + name + ",east " + name
	data := "\n" + header + "\n" + strings.Repeat("1,2,3\n", 250_000) + "7,8,9\n"
	d, err := loadtest.Try(t, Loader(), "a.csv", data)
	if err != nil || d.Text != data[1:] || d.Text[:d.Blocks[0].HeaderEnd] != header || len(d.Warnings) != 1 {
		t.Fatalf("%v %q %.300q", err, d.Warnings, d.Text)
	}
	loadtest.Cited(t, d, "7,8,9", sdk.Mark{Line: 250_003})
}
