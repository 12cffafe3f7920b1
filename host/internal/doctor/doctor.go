// Package doctor checks a database, its plugins and models, and the cache. Begin with [Examine], which has the checks
// in order.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/transfer"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/cachedir"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// examiner makes the checks.
type examiner struct{ transfer.Database }

// Examine reads all of the database, and tries its plugins and models. It downloads nothing, and rebuilds a damaged
// index. With repair, it replaces a damaged store by one with the documents that are intact.
func Examine(ctx context.Context, db transfer.Database, repair bool) (*Diagnosis, error) {
	e := examiner{db}
	if err := e.Access.UserOnly("examine a database"); err != nil {
		return nil, err
	}
	d := &Diagnosis{OK: true, Database: e.Access.Home.String()}
	err := e.examineDatabase(ctx, d)
	if repair && fault.Is(err, fault.DatabaseDamaged) {
		err = e.salvage(ctx, d)
		if err == nil {
			err = e.examineDatabase(ctx, d)
		}
	}
	if fault.Is(err, fault.NotFound) {
		d.fail("database", statusWarning, err, "")
	} else if err != nil {
		d.fail("database", statusError, err, "Mend the cause, and run anole doctor again.")
	}

	// If the settings cannot be read, the other checks try the defaults.
	s, err := settings.Read(ctx, backend.OrEmpty(e.DB), e.Plugins)
	if err != nil {
		s = settings.Snapshot{Config: config.Default(), Plugins: e.Plugins}
	}
	e.examineSources(ctx, d, s)
	e.examinePlugins(ctx, d, s)
	examineFallbacks(ctx, d, s)
	examineModels(ctx, d, s)
	examineCache(d)
	return d, ctx.Err()
}

// examineSources names the roots that are missing and still have documents, and counts the files that have failed.
func (e examiner) examineSources(ctx context.Context, d *Diagnosis, s settings.Snapshot) {
	home := e.Access.Home
	for _, root := range home.Roots(s.Settings) {
		path := home.RootPath(root)
		if e.Access.Trust.MayRead(path) && !userpath.Exists(path) && home.HasDocumentsAt(ctx, e.DB, path) {
			d.warn("sources", path+" is missing, and its documents are kept",
				"Mount it again, or run anole delete "+path)
		}
	}
	for code, n := range s.Counts.Problems {
		d.warn("sources", fmt.Sprintf("%d files could not be read (%s)", n, code),
			"anole sync lists them, each with its cause.")
	}
}

func examineCache(d *Diagnosis) {
	dir, err := cachedir.Path("")
	if err == nil {
		err = tryWriting(dir)
	}
	if err != nil {
		d.fail("cache", statusWarning, err,
			"Set ANOLE_CACHE to a folder that you can write. Without one, every run compiles its plugins anew.")
		return
	}
	d.pass("cache", fmt.Sprintf("%s can be written, and holds %d MB", dir, sizeOf(dir)>>20))
}

func tryWriting(dir string) error {
	trial, err := os.CreateTemp(dir, "trial-")
	if err != nil {
		return err
	}
	_, err = trial.WriteString("trial")
	return errors.Join(err, trial.Close(), os.Remove(trial.Name()))
}

// sizeOf returns the bytes under a folder. What cannot be read is not counted.
func sizeOf(dir string) (size int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			size += info.Size()
		}
		return nil
	})
	return size
}
