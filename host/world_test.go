package host_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/anole/anole/host"
)

// A world is folders, a site, pictures and added texts that change at random, and what a database should have of them.
// Every name and every version of a text has a number of its own, so whatever leaks is recognised.
type world struct {
	*kb
	*rand.Rand
	// files and texts have the word in each file and each added text. A picture's word is the seed of its pixels.
	files, texts map[string]string
	// pages are by their file's name.
	pages map[string]*page
	// ignored and deleted are sets of files.
	ignored, deleted map[string]bool

	// excluded is set while the root a excludes "priv", and multimodal while pictures are indexed.
	excluded, multimodal bool
	// held is what the folder b had in the database when it vanished. It is nil while the folder is there.
	held map[string]string
}

type page struct {
	word string
	hide int
}

// The user has ingested a, a/sub and b. The root a/sub always excludes "own", and the root a at times excludes "priv".
var folders = []string{"a", "a/priv", "a/sub", "a/sub", "a/sub/priv", "a/sub/own", "b", "b/priv"}

func (w *world) word() string { return fmt.Sprint(1e15 + w.Int64N(1e15)) }

func pickKey[V any](w *world, from map[string]V) string {
	if len(from) == 0 {
		return ""
	}
	return slices.Sorted(maps.Keys(from))[w.IntN(len(from))]
}

// pickFile returns a file that can be changed now, or "".
func (w *world) pickFile() string {
	if name := pickKey(w, w.files); !w.isAway(name) {
		return name
	}
	return ""
}

func (w *world) isAway(name string) bool { return w.held != nil && strings.HasPrefix(name, "b/") }

func (w *world) newName(suffix string) string {
	for {
		if name := folders[w.IntN(len(folders))] + "/" + w.word() + suffix; !w.isAway(name) {
			return name
		}
	}
}

func isPicture(name string) bool { return strings.HasSuffix(name, ".png") }

// edit writes a new version of a file. A page may show a picture, and so lend it its word.
func (w *world) edit(name string) {
	word := w.word()
	text := "A note about " + word
	if shown := pickKey(w, w.files); isPicture(shown) {
		text += fmt.Sprintf("\n\n![%s](/%s)", word, shown)
	}
	if isPicture(name) {
		text = picture(w.Uint64())
	}
	w.write(name, text)
	w.files[name] = word
	delete(w.deleted, name)
}

func (w *world) forget(name string) {
	delete(w.files, name)
	delete(w.deleted, name)
}

// change makes one random change outside the database.
func (w *world) change() {
	name := w.pickFile()
	kind := w.IntN(12)
	switch {
	case kind < 3 || name == "":
		w.edit(w.newName([]string{".md", ".md", ".md", ".png", ".png", "-secrets.yaml"}[w.IntN(6)]))
	case kind < 5:
		w.edit(name)
	case kind == 5:
		w.remove(name)
		w.forget(name)
	case kind == 6:
		to := w.newName(strings.TrimLeft(path.Base(name), "0123456789"))
		must(w, errors.Join(os.MkdirAll(path.Dir(w.path(to)), 0o777), os.Rename(w.path(name), w.path(to))))
		w.files[to] = w.files[name]
		w.forget(name)
	case kind < 9:
		w.toggleIgnored(name)
	case kind < 11:
		w.changeSite()
	default:
		w.toggleFolder()
	}
}

func (w *world) toggleIgnored(name string) {
	w.ignored[name] = !w.ignored[name]
	top := name[:1]
	file := map[string]string{"a": "a/.gitignore", "b": "b/.anoleignore"}
	var rules []string
	for name, ignored := range w.ignored {
		if ignored && strings.HasPrefix(name, top) {
			rules = append(rules, name[1:])
		}
	}
	w.write(file[top], strings.Join(rules, "\n"))
}

func (w *world) changeSite() {
	name := pickKey(w, w.pages)
	kind := w.IntN(4)
	switch {
	case name == "" || kind == 0:
		name = w.word()
		w.pages[name] = &page{w.word(), w.IntN(2)}
	case kind == 1:
		w.pages[name].hide = 1 - w.pages[name].hide
	case kind == 2:
		w.pages[name].word = w.word()
	default:
		delete(w.pages, name)
	}
	if p := w.pages[name]; p != nil {
		w.write("web/docs/"+name+".md", fmt.Sprintf("A page about %s ![%[1]s](/%s)", p.word, pickKey(w, w.files)))
	}
	index := []settings{}
	for _, name := range slices.Sorted(maps.Keys(w.pages)) {
		index = append(index, settings{"filename": name, "url": "/" + name, "hide": w.pages[name].hide})
	}
	w.write("web/docs/public/_index.json", encode(w.T, index))
}

// toggleFolder lets the root b vanish, or brings it back.
func (w *world) toggleFolder() {
	if w.held != nil {
		w.rename(".away", "b")
		w.held = nil
		return
	}
	w.sync()
	held := w.expected()
	maps.DeleteFunc(held, func(id, _ string) bool { return !strings.HasPrefix(id, "b/") })
	w.rename("b", ".away")
	w.held = held
}

// isSkipped reports whether a rule keeps a file out.
func (w *world) isSkipped(name string) bool {
	isPrivate := strings.HasPrefix(name, "a/") && strings.Contains(name, "/priv/")
	isExcluded := strings.HasPrefix(name, "a/sub/own/") || w.excluded && isPrivate
	return isExcluded || w.ignored[name] || strings.Contains(name, "secrets")
}

// expected returns the word of each document that the database should have, by doc id.
func (w *world) expected() map[string]string {
	docs := maps.Clone(w.texts)
	maps.Copy(docs, w.held)
	for name, word := range w.files {
		if !w.isAway(name) && !w.isSkipped(name) && !w.deleted[name] && (w.multimodal || !isPicture(name)) {
			docs[name] = word
		}
	}
	for name, p := range w.pages {
		docs["web:/"+name] = p.word
	}
	return docs
}

// withSite opens an engine that sees every page of the site.
func (w *world) withSite(o *host.Options) {
	o.Catalog = host.CatalogOptions{Folders: []string{w.path("web")}, Visibility: "all"}
}

// applyChoices gives a database the settings, folders and exclusions that the user has chosen.
func (w *world) applyChoices(k *kb) {
	s := w.kb.multimodal()
	if !w.multimodal {
		s["mode"] = "text"
	}
	k.run(host.IngestRequest{Settings: s, Sites: true})
	k.exclude("a/sub", "own")
	k.exclude("a", w.exclusions()...)
	k.ingest(nil, "b")
}

func (w *world) exclusions() []string {
	if w.excluded {
		return []string{"priv"}
	}
	return nil
}

// update brings the database up to date in one of the ways that there are. It reports whether that way also
// erases all removed text from the disk.
func (w *world) update() (purges bool) {
	switch w.IntN(9) {
	case 0:
		w.rebuild()
	case 1:
		w.multimodal = !w.multimodal
		mode := "text"
		if w.multimodal {
			mode = "multimodal"
		}
		w.run(host.IngestRequest{Settings: settings{"mode": mode}, ForceRebuild: !w.multimodal})
	case 2:
		w.excluded = !w.excluded
		w.exclude("a", w.exclusions()...)
	case 3, 4:
		w.kill([]string{"sync", "rebuild"}[w.IntN(2)])
	case 5:
		if w.held == nil {
			paths := []string{w.path("a"), w.path("b")}
			w.run(host.IngestRequest{Paths: paths, Sites: true})
			return false
		}
	}
	w.sync()
	return true
}

// addOrDelete makes one random request that adds or deletes a document.
func (w *world) addOrDelete() {
	id := pickKey(w, w.expected())
	switch {
	case w.IntN(2) == 0:
		id = cmp.Or(pickKey(w, w.texts), "text")
		if w.IntN(2) == 0 {
			id = "text" + w.word()
		}
		w.texts[id] = w.word()
		w.must(w.Confine().AddText(w.Context(), host.TextRequest{DocID: id, Text: "A text about " + w.texts[id]}))
	case w.texts[id] != "":
		w.delete(id)
		delete(w.texts, id)
	case w.files[id] != "":
		w.delete(id)
		w.deleted[id] = true
		delete(w.held, id)
	}
}

// killedWriter is the argument that makes the test binary call [writeUntilKilled].
const killedWriter = "killed-writer"

// kill has another process begin an operation, and die in it.
func (w *world) kill(operation string) {
	self, err := os.Executable()
	must(w, err)
	writer := exec.Command(self, killedWriter)
	order := killOrder{
		Database: w.Database(), Site: w.path("web"), Operation: operation,
		Reports: 1 + w.IntN(3), After: time.Duration(w.IntN(20_000)) * time.Microsecond,
	}
	writer.Stdin = strings.NewReader(encode(w.T, order))
	if out, _ := writer.CombinedOutput(); len(out) > 0 {
		w.Fatalf("the writer: %s", out)
	}
}

// A killOrder tells a process to begin an operation, and to kill itself a short time after some reports of progress.
type killOrder struct {
	Database, Site, Operation string
	Reports                   int
	After                     time.Duration
}

func writeUntilKilled() {
	var order killOrder
	err := json.NewDecoder(os.Stdin).Decode(&order)
	engine, openErr := host.Open(host.Options{
		Database: order.Database, Modules: modules(),
		Catalog: host.CatalogOptions{Folders: []string{order.Site}, Visibility: "all"},
	})
	self, findErr := os.FindProcess(os.Getpid())
	if err := errors.Join(err, openErr, findErr); err != nil {
		log.Fatal(err)
	}
	var reports atomic.Int64
	ctx := host.WithProgress(context.Background(), func(host.Progress) {
		if int(reports.Add(1)) == order.Reports {
			time.AfterFunc(order.After, func() { _ = self.Kill() })
		}
	})
	operation := engine.Sync
	if order.Operation == "rebuild" {
		operation = engine.Rebuild
	}
	if _, err := operation(ctx); err != nil {
		log.Fatal(err)
	}
	_ = self.Kill()
	select {}
}
