package access

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/internal/userpath"
)

// Trust records which of a database's claims this user has granted.
//
// A database can come from a stranger, so the record is kept outside it: an
// empty file in the user's own folder, named by the hash of the database's path
// and a claim's key. With the path in it, trusting a thing for one database does
// not trust it for another.
type Trust struct {
	home location.Home
	// granted holds the keys of claims whose record could not be written, so that this process can go on.
	granted sync.Map
}

func (t *Trust) file(claim Claim) string {
	dir := location.ConfigFolder()
	if dir == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(t.home.String() + "\x00" + claim.key))
	return filepath.Join(dir, "trust", hex.EncodeToString(sum[:]))
}

// Has reports whether the user has granted a claim. The zero Claim needs no grant.
func (t *Trust) Has(claim Claim) bool {
	if claim.IsZero() {
		return true
	}
	if _, ok := t.granted.Load(claim.key); ok {
		return true
	}
	_, err := os.Stat(t.file(claim))
	return err == nil
}

// Grant records a claim. After an error it still holds for this process.
func (t *Trust) Grant(claim Claim) error {
	if t.Has(claim) {
		return nil
	}
	if err := createEmpty(t.file(claim)); err != nil {
		t.granted.Store(claim.key, true)
		return fmt.Errorf("cannot record that you chose %s, so later runs will not use it unless you give it again: %w",
			claim, err)
	}
	return nil
}

func createEmpty(file string) error {
	if file == "" {
		return errors.New("there is no home folder")
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, nil, 0o600)
}

// Revoke undoes [Trust.Grant], for running processes too.
func (t *Trust) Revoke(claim Claim) error {
	t.granted.Delete(claim.key)
	err := os.Remove(t.file(claim))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot take back your trust in %s: %w", claim, err)
	}
	return nil
}

// ToRead returns the claim that is needed to read a real path. None is needed inside the folder that holds the
// database, unless that is the whole home folder or file system, or the database is in a cluster.
func (t *Trust) ToRead(path string) Claim {
	base := t.home.Base()
	if !t.home.Shared() && userpath.Within(base, path) && !location.TooWide(base) {
		return Claim{}
	}
	return newClaim("the source " + path)
}

// MayRead reports whether the path of a stored root may be read, wherever it leads by now.
func (t *Trust) MayRead(path string) bool { return t.Has(t.ToRead(userpath.Real(path))) }
