package place

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/anole/anole/internal/userpath"
)

// Trust records which of a database's far-reaching settings this user made.
//
// A database can come from a stranger, so the record is kept outside it: an
// empty file in the user's own folder, named by the hash of the database's path
// and a claim. With the path in it, trusting a thing for one database does not
// trust it for another.
type Trust struct {
	home Home
	// granted lets a run go on where the record cannot be written.
	granted sync.Map
}

// NewTrust returns the record for a database.
func NewTrust(home Home) *Trust { return &Trust{home: home} }

func (t *Trust) file(claim string) string {
	dir := userFolder("XDG_CONFIG_HOME", ".config")
	if dir == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(t.home.String() + "\x00" + claim))
	return filepath.Join(dir, "anole", "trust", hex.EncodeToString(sum[:]))
}

// Has reports whether the user has granted a claim.
func (t *Trust) Has(claim string) bool {
	if _, ok := t.granted.Load(claim); ok {
		return true
	}
	_, err := os.Stat(t.file(claim))
	return err == nil
}

// Grant records a claim. After an error it still holds for this process.
func (t *Trust) Grant(claim string) error {
	if t.Has(claim) {
		return nil
	}
	file := t.file(claim)
	err := errors.New("there is no home folder")
	if file != "" {
		if err = os.MkdirAll(filepath.Dir(file), 0o700); err == nil {
			err = os.WriteFile(file, nil, 0o600)
		}
	}
	if err != nil {
		t.granted.Store(claim, true)
		return fmt.Errorf("cannot record that you chose %s, so later runs will not use it unless you give it again: %w", claim, err)
	}
	return nil
}

// Revoke undoes [Trust.Grant], for running processes too.
func (t *Trust) Revoke(claim string) error {
	t.granted.Delete(claim)
	if err := os.Remove(t.file(claim)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot take back your trust in %s: %w", claim, err)
	}
	return nil
}

// inside reports whether a real path is the database's own business. A
// database placed straight in the home folder does not thereby own all of it, and a cluster owns nothing here.
func (t *Trust) inside(path string) bool {
	return !t.home.Shared() && userpath.Within(t.home.Base(), path) && !tooWide(t.home.Base())
}

// SourceClaim returns what reading a real path takes, or "" if it takes nothing.
func (t *Trust) SourceClaim(path string) string {
	if t.inside(path) {
		return ""
	}
	return "the source " + path
}

// MayRead reports whether a stored root, as a real path, may be read.
func (t *Trust) MayRead(path string) bool { return t.inside(path) || t.Has(t.SourceClaim(path)) }

// GrantRead records that the user named a real path.
func (t *Trust) GrantRead(path string) error {
	if t.inside(path) {
		return nil
	}
	return t.Grant(t.SourceClaim(path))
}
