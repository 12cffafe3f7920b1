package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/testenv"
)

// A damage changes the bytes of a file. If it returns nil, the file is deleted.
type damage func(data []byte, random *rand.Rand) []byte

func deleteFile([]byte, *rand.Rand) []byte { return nil }

func emptyFile([]byte, *rand.Rand) []byte { return []byte{} }

func cutShort(data []byte, random *rand.Rand) []byte { return data[:random.IntN(len(data))] }

func flipAnyBit(data []byte, random *rand.Rand) []byte {
	data[random.IntN(len(data))] ^= 1 << random.IntN(8)
	return data
}

// flipHeaderBit aims at the start of a page, which has its structure. A flip elsewhere seldom hits that.
func flipHeaderBit(data []byte, random *rand.Rand) []byte {
	const pageSize, headerSize = 8192, 80
	page := random.IntN(len(data)) / pageSize * pageSize
	data[min(len(data)-1, page+random.IntN(headerSize))] ^= 1 << random.IntN(8)
	return data
}

// damagesFor returns what is done to a file of the database, each time to a sound copy.
func damagesFor(name string) []damage {
	var flips int
	switch filepath.Ext(name) {
	case ".db":
		flips = testenv.Number("ANOLE_FLIPS", 14)
	case ".seg":
		flips = 2
	default:
		return []damage{deleteFile} // The other files are locks, and hold nothing.
	}
	const cuts = 3
	return slices.Concat(
		[]damage{deleteFile, emptyFile},
		slices.Repeat([]damage{cutShort}, cuts),
		slices.Repeat([]damage{flipAnyBit, flipHeaderBit}, flips/2))
}

// A damaged index is made again without an error. A damaged store may be refused, until doctor --repair and an ingest
// mend it. Neither ever gives wrong text. ANOLE_FLIPS=500 makes a long run of it.
func TestDamageGivesNoWrongText(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, isAStressTest)
	n := indexedNotebook(newWorkspace(t, nil), 25)
	n.change(3)
	n.sync()
	database, sound := n.path(".anole"), n.path(".sound")
	must(t, os.Rename(database, sound))

	must(t, fs.WalkDir(os.DirFS(sound), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		for i, damage := range damagesFor(name) {
			must(t, os.RemoveAll(database))
			must(t, os.CopyFS(database, os.DirFS(sound)))
			file := filepath.Join(database, name)
			if data := damage([]byte(testenv.Read(t, file)), n.random); data == nil {
				must(t, os.Remove(file))
			} else {
				must(t, os.WriteFile(file, data, 0o666))
			}
			n.checkRecovery(fmt.Sprintf("%s, damage %d", name, i), name == "store.db")
		}
		return nil
	}))
}

func (n *notebook) checkRecovery(what string, mayRefuse bool) {
	checkCode := func(code string) {
		if code != "" && (!mayRefuse || code != fault.DatabaseDamaged) {
			n.Fatalf("%s: the error is %s", what, code)
		}
	}

	var found host.SearchReply
	failure := attempt(n.T, n.command("search", "grows", "--search-mode=fulltext", "--top-k=1000"), &found)
	checkCode(failure.Code)
	if failure.Code == "" && len(found.Results) < len(n.texts) {
		n.Fatalf("%s: only %d hits", what, len(found.Results))
	}
	for _, hit := range found.Results {
		if !strings.Contains(n.texts[hit.Document.Source], hit.Text) {
			n.Fatalf("%s: %s does not say %q", what, hit.Document.Source, hit.Text)
		}
	}
	checkCode(attempt(n.T, n.command("config", "set", "description=trees"), nil).Code)

	var diagnosis host.Diagnosis
	attempt(n.T, n.command("doctor"), &diagnosis)
	if !diagnosis.OK {
		checkCode(diagnosis.Checks[0].Code)
		n.run("doctor", "--repair")
		n.ingest("notes", "--embedder=hash")
	}
	n.checkUpToDate()
}
