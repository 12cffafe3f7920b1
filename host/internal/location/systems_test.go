package location

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

func TestSystemFolders(t *testing.T) {
	for system, folders := range map[string]map[string]bool{
		"windows": {
			"/WINDOWS/system32": true, "/Windows/SysWOW64": true, "/Program Files (x86)/App": true, "/Users": true,
			"/Users/me/AppData/Local/Programs/cursor": true, "/ProgramData/App": true,
			"/Users/me/Documents": false, "/Users/me/AppData/Local/Temp/try": false, "/windows-notes": false,
		},
		"darwin": {
			"/Applications/App.app/Contents/MacOS": true, "/Users/me/App.app/Contents": true, "/Users": true,
			"/Users/me/Library/CloudStorage/Dropbox": false, "/Volumes/disk": false, "/private/var/folders/x": false,
		},
		"linux": {
			"/usr/bin": true, "/usr/lib/app": true, "/etc": true, "/home": true,
			"/usr/src/app": false, "/data": false, "/opt/notes": false, "/library": false, "/development": false,
			"/dev/shm/project": false,
		},
	} {
		for dir, want := range folders {
			if isSystemFolder(system, dir) != want {
				t.Errorf("%s on %s: want %v", dir, system, want)
			}
		}
	}
}

// newUser returns a home folder with some files. The user's data folder is "data" in it.
func newUser(t *testing.T, files ...string) (home string) {
	home = testenv.Folder(t, nil)
	for _, name := range files {
		testenv.Write(t, filepath.Join(home, name), "")
	}
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("XDG_DATA_HOME", filepath.Join(home, "data"))
	t.Chdir(home)
	return home
}

func TestSyncedFolders(t *testing.T) {
	home := newUser(t,
		".dropbox/info.json", "box/.dropbox", "next/.sync_0a1b2c3d4e5f.db", "thing/.stfolder/x",
		"app/.sync_state.db", "drive/.tmp.driveupload/x", "Library/Mobile Documents/com~apple~CloudDocs/Documents")
	t.Setenv("OneDrive", filepath.Join(home, "work"))
	for dir, want := range map[string]bool{
		"box/a": true, "next": true, "thing/a/b": true, "drive": true, "work/a": true, "Documents/a": true,
		"OneDrive - Firm/a": true, "Library/CloudStorage/GoogleDrive-me/My Drive": true,
		"Library/Mobile Documents/iCloud~md~obsidian/Documents": true,
		"notes": false, "Desktop": false, "code/Dropbox": false, "Dropbox-api": false, "app": false,
	} {
		if isSynced(filepath.Join(home, dir)) != want {
			t.Errorf("%s: want %v", dir, want)
		}
	}
}

func TestDetachedDatabase(t *testing.T) {
	home := newUser(t, "Dropbox/notes/sub/a.md", "Dropbox/old/.anole/store.db")
	locate := func(named, first string) Home {
		found, err := Locate(named, first)
		testenv.Must(t, err)
		return found
	}
	if got := locate("", "Dropbox/old").String(); got != filepath.Join(home, "Dropbox/old/.anole") {
		t.Errorf("an existing database was passed over for %s", got)
	}

	made := locate("", "Dropbox/notes")
	isDetached := strings.HasPrefix(made.String(), filepath.Join(home, "data"))
	if !isDetached || made.Base() != filepath.Join(home, "Dropbox/notes") {
		t.Fatalf("got %s for %s", made, made.Base())
	}
	testenv.Write(t, filepath.Join(made.String(), "store.db"), "")
	made.SaveBase()
	for _, named := range []string{"", made.String(), "Dropbox/notes/.anole"} {
		if got := locate(named, "Dropbox/notes/sub"); got != made {
			t.Errorf("got %s for %s, want %s", got, got.Base(), made)
		}
	}
	if got := locate("Dropbox/notes", "").Inner(); got != made.String() {
		t.Errorf("the folder is said to hold %q", got)
	}

	if folderID(made.Base()) == "" {
		t.Skip("this disk does not say when a folder was made, so a move cannot be followed")
	}
	testenv.Must(t, os.Rename(made.Base(), filepath.Join(home, "moved")))
	moved := locate("", "moved/sub")
	_, err := os.Stat(filepath.Join(moved.String(), "store.db"))
	if err != nil || moved.Base() != filepath.Join(home, "moved") {
		t.Errorf("after a move, got %s for %s: %v", moved, moved.Base(), err)
	}
}

func TestSyncedFolderOfAUserWithoutADataFolder(t *testing.T) {
	// A file in the data folder's place stops even root from making it.
	home := newUser(t, "data", "notes/.stfolder/x")
	found, err := Locate("", "notes")
	testenv.Must(t, err)
	if found.String() != filepath.Join(home, "notes/.anole") {
		t.Errorf("got %s", found)
	}
}

func TestDetachedDatabaseStaysWithItsFolder(t *testing.T) {
	home := newUser(t, "Dropbox/notes/a.md")
	if folderID(home) == "" {
		t.Skip("this disk does not say when a folder was made")
	}
	locate := func(dir string) Home {
		found, err := Locate("", dir)
		testenv.Must(t, err)
		return found
	}
	create := func(dir, text string) {
		made := locate(dir)
		testenv.Write(t, filepath.Join(made.String(), "store.db"), text)
		made.RecordIfNew()
	}
	expect := func(dir, want string) {
		t.Helper()
		got, _ := os.ReadFile(filepath.Join(locate(dir).String(), "store.db"))
		if string(got) != want {
			t.Errorf("the database of %s has %q, want %q", dir, got, want)
		}
	}
	// Two folders that are made in one tick of the clock have the same time of birth.
	makeAnew := func(dir, formerID string) {
		testenv.Eventually(t, "the clock moves on", func() bool {
			testenv.Must(t, os.RemoveAll(dir))
			testenv.Must(t, os.Mkdir(dir, 0o700))
			return birthIn(folderID(dir)) != birthIn(formerID)
		})
	}

	create("Dropbox/notes", "first")
	testenv.Must(t, os.Rename("Dropbox/notes", "Dropbox/archive"))
	makeAnew("Dropbox/notes", folderID("Dropbox/archive"))
	expect("Dropbox/notes", "")
	create("Dropbox/notes", "second")
	expect("Dropbox/archive", "first")
	expect("Dropbox/notes", "second")

	makeAnew("Dropbox/notes", folderID("Dropbox/notes"))
	expect("Dropbox/notes", "")

	// Both the folder and the data folder come back from a backup.
	testenv.Must(t, os.Rename("data", "backup"))
	testenv.Must(t, os.CopyFS("data", os.DirFS("backup")))
	makeAnew("Dropbox/archive", folderID("Dropbox/archive"))
	expect("Dropbox/archive", "first")
}
