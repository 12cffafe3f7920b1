package store

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
)

// A page that is written twice leaves a free one behind, so the size of the store shows it.
func TestACommitOfManyDocumentsWritesTheirTextOnce(t *testing.T) {
	const count, size = manyDocuments + 1, 4500
	f := newFixture(t)
	text := "oak" + strings.Repeat(" ", size)
	mailbox := file("inbox.mbox", "oak")
	template := *mailbox.Documents[0]
	template.Text = text
	template.Chunks[0].Range = sdk.Range{End: len("oak")}
	template.Chunks[0].Embeddings = nil
	mailbox.Documents = nil
	for n := range count {
		message := template
		message.DocID = fmt.Sprint("inbox.mbox#", count-n)
		mailbox.Documents = append(mailbox.Documents, &message)
	}
	f.put(mailbox)

	info, err := os.Stat(f.file)
	testenv.Must(t, err)
	if ratio := float64(info.Size()) / (count * size); ratio > 1.7 {
		t.Errorf("the store is %.2f times as large as the text", ratio)
	}
	if state := f.state(); len(state.Segments) != 1 || state.LastID != count {
		t.Errorf("the segments are %+v, and the last ID is %d", state.Segments, state.LastID)
	}
	f.check()
}
