package store

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	bolt "go.etcd.io/bbolt"

	"github.com/anole/anole/internal/dirmode"
	"github.com/anole/anole/internal/fault"
)

// mode returns the mode for whatever is created in the folder. It is read anew
// each time, so that a user's chmod holds for all that is written afterwards.
func (d *db) mode() dirmode.Mode { return dirmode.Of(d.dir) }

// makeFolder creates a missing folder for its owner alone, because the database
// holds the text of files that others may not be allowed to read.
func (d *db) makeFolder() error {
	dir := filepath.Clean(d.dir)
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	var private dirmode.Mode
	return private.Mkdir(dir)
}

// createFile makes the empty file that bbolt turns into a store. If bbolt created it, the umask would set its mode.
func (d *db) createFile() error { return d.mode().WriteFile(d.file, nil) }

// claimFolder makes sure that the folder exists and is ours to write in.
func (d *db) claimFolder() error {
	if err := d.makeFolder(); err != nil {
		if readOnly(err) {
			return err
		}
		return fault.Invalid("Name a folder with --db.", "create the database: %w", err)
	}
	entries, err := os.ReadDir(d.dir)
	if err != nil {
		return err
	}

	var foreign string
	ours := false
	for _, e := range entries {
		name := e.Name()
		switch {
		case e.Type()&fs.ModeSymlink != 0:
			// A link in a database from elsewhere could make us write or delete files outside the folder.
			return fault.Invalid("Remove the link, or choose another folder with --db.",
				"the database %s holds a symbolic link, %s", d.dir, name)
		case name == storeFile, strings.HasPrefix(name, "lease.lock"):
			ours = true
		case name != ".DS_Store" && name != "lost+found":
			foreign = name
		}
	}
	if foreign != "" && !ours {
		return fault.Invalid("Give --db a new or empty folder, such as "+filepath.Join(d.dir, ".anole")+".",
			"%s is not an anole database: it holds other files, such as %s", d.dir, foreign)
	}
	return nil
}

// create makes an empty store. It appears whole or not at all.
func (d *db) create(s state) error {
	ignore := filepath.Join(d.dir, ".gitignore")
	if err := d.mode().WriteFile(ignore, []byte("# This folder is an anole database.\n*\n")); err != nil {
		return err
	}
	fresh := d.scratch()
	if err := fresh.createFile(); err != nil {
		return err
	}
	err := fresh.transact(forWriting, func(tx *bolt.Tx) error {
		for _, name := range buckets {
			if _, err := tx.CreateBucket(name); err != nil {
				return err
			}
		}
		s.head.ID = rand.Uint64()
		t := &txn{fresh, tx, &s}
		return errors.Join(putJSON(tx.Bucket(bucketMeta), keyFormat, formatVersion), t.saveState())
	})
	if err != nil {
		return err
	}
	return rename(fresh.file, d.file)
}

// rename moves a file so that the move outlasts a power cut.
func rename(from, to string) error {
	err := retryWhileInUse(func() error { return os.Rename(from, to) })
	if err != nil {
		return err
	}
	dirmode.Sync(filepath.Dir(to))
	return nil
}
