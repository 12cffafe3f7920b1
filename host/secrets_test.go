package host_test

import (
	"strings"
	"testing"

	"github.com/anole/anole/host"
)

// withKey is a file's content, in which a paragraph about an oak comes before a private key.
var withKey = []topic{{"Servers", append([]string{"oak"}, strings.Split(strings.TrimSpace(privateKey), "\n")...)}}

// These formats are compressed, so their bytes do not show the key.
func TestAPrivateKeyInAnyFormatIsKeptOut(t *testing.T) {
	files := map[string]string{"a.zip": zipOf("in.docx", formats["docx"](withKey), "other.md", "elm")}
	for _, extension := range []string{"docx", "odt", "pptx", "xlsx", "epub", "pdf", "html", "ipynb"} {
		files["key."+extension] = formats[extension](withKey)
	}
	k := newKB(t, files)
	for _, reply := range []*host.IngestReply{k.ingest(keywordsOnly, "."), k.sync()} {
		if got := reasons(reply.Skipped); strings.Count(got, "may hold secrets") != len(files) {
			t.Errorf("these were skipped:\n%s", got)
		}
	}
	k.finds("oak")
	k.finds("elm", "a.zip#other.md")
}

func TestAWordFileWithAKeyIsIndexedOnlyWhileItIsNamed(t *testing.T) {
	k := newKB(t, map[string]string{"d/a.docx": formats["docx"]([]topic{{"Servers", []string{"quince"}}})})
	k.ingest(keywordsOnly, "d")
	k.write("d/a.docx", formats["docx"](withKey))
	k.sync()
	k.finds("oak")
	if k.isOnDisk("quince") {
		t.Error("the text from before the key is still on the disk")
	}

	k.ingestIncluding("d", "a.docx")
	k.finds("oak", "d/a.docx")
	k.ingestIncluding("d")
	k.finds("oak")

	k.write("d/a.docx", formats["docx"]([]topic{{"Servers", []string{"oak"}}}))
	k.sync()
	k.finds("oak", "d/a.docx")
}

func TestAKeyDoesNotOutlastItsNamingInAFileThatFails(t *testing.T) {
	withItsKey := formats["docx"](withKey)
	for name, failsWhileNamed := range map[string]bool{"fails first": true, "fails at the same time": false} {
		t.Run(name, func(t *testing.T) {
			k := newKB(t, map[string]string{"d/a.docx": withItsKey})
			k.ingestIncluding("d", "a.docx")
			k.write("d/a.docx", withItsKey[:len(withItsKey)/2])
			if failsWhileNamed {
				k.sync()
				k.finds("oak", "d/a.docx")
			}
			k.ingestIncluding("d")
			k.finds("oak")
		})
	}
}

func TestAKeyInMetadataIsKeptOut(t *testing.T) {
	description := strings.ReplaceAll(privateKey, "\n", "&#x0A;")
	k := newKB(t, map[string]string{"a.html": `<meta name="description" content="` + description + `"><p>oak`})
	k.ingest(keywordsOnly, ".")
	k.finds("oak")
}

// ingestIncluding ingests a folder for keywords, with some globs in place of the earlier ones.
func (k *kb) ingestIncluding(folder string, globs ...string) {
	req := k.request(keywordsOnly, folder)
	req.Include = append([]string{}, globs...) // Nil would keep the earlier ones.
	k.run(req)
}
