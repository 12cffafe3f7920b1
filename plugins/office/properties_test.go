package office

import (
	"archive/zip"
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/anole/anole/plugins/internal/loadtest"
)

func TestDateIsGivenOnlyIfItCanBeBelieved(t *testing.T) {
	const saved = "2024-10-15T11:34:00Z"
	byOffice := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)
	for about, c := range map[string]struct {
		name, modified string
		packed         time.Time
		want           any
	}{
		"saved by Office":       {"a.docx", saved, byOffice, saved},
		"saved in another zone": {"a.docx", saved, time.Date(2024, 10, 16, 1, 0, 0, 0, time.UTC), saved},
		"a filled-in template":  {"a.docx", saved, time.Date(2025, 2, 1, 0, 0, 0, 0, time.UTC), nil},
		"python-docx":           {"a.docx", "2013-12-23T23:15:00Z", byOffice, nil},
		"no date":               {"a.docx", "1970-01-01T00:00:00Z", time.Time{}, nil},
		"not a date":            {"a.docx", "soon", byOffice, nil},
		"a date in the name":    {"2024-03-01 minutes.docx", saved, byOffice, nil},
	} {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		for name, content := range map[string]string{
			"word/document.xml": "<document><body>" + para(run("Text")) + "</body></document>",
			"_rels/.rels":       related("core-properties", "c.xml"),
			"c.xml":             "<c><created>2001-01-01</created><modified>" + c.modified + "</modified></c>",
		} {
			part, err := archive.CreateHeader(&zip.FileHeader{Name: name, Modified: c.packed})
			if err != nil {
				t.Fatal(err)
			}
			fmt.Fprint(part, content)
		}
		archive.Close()
		got := loadtest.Want(t, loader, c.name, data.String(), "Text").Metadata["date"]
		if got != c.want {
			t.Errorf("%s: got %v, want %v", about, got, c.want)
		}
	}
}
