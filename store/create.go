package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	bolt "go.etcd.io/bbolt"

	"github.com/anole/anole/internal/fault"
)

// claimFolder makes sure that the folder exists and is ours to write in.
func (d *db) claimFolder() error {
	if err := os.MkdirAll(d.dir, 0o777); err != nil {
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
		switch name := e.Name(); {
		case e.Type()&fs.ModeSymlink != 0:
			// A stranger's database could have us write or sweep through it.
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
	if err := os.WriteFile(ignore, []byte("# This folder is an anole database.\n*\n"), 0o666); err != nil {
		return err
	}
	fresh := d.scratch()
	err := fresh.transact(true, func(tx *bolt.Tx) error {
		for _, name := range buckets {
			if _, err := tx.CreateBucket(name); err != nil {
				return err
			}
		}
		s.head.ID = randomID()
		t := &txn{fresh, tx, &s}
		return errors.Join(putJSON(tx.Bucket(bucketMeta), keyFormat, formatVersion), t.saveState())
	})
	if err != nil {
		return err
	}
	return rename(fresh.file, d.file)
}

// rename moves a file so that the move outlasts a power cut, where the system
// can sync a folder.
func rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	if dir, err := os.Open(filepath.Dir(to)); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
	return nil
}
