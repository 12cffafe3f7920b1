package location

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/anole/anole/host/internal/placeholder"
	"github.com/anole/anole/internal/userpath"
)

// markers are what sync clients keep at the top of a folder that they copy.
var markers = []string{
	// Dropbox
	".dropbox.cache",
	// OneDrive
	".849C9593-D756-4E56-8D6E-42412F2A707B",
	// Google Drive
	".tmp.drivedownload", ".tmp.driveupload", ".shortcut-targets-by-id",
	// Nextcloud and ownCloud, which also have a journal
	".nextcloudsync.log", ".owncloudsync.log",
	// Syncthing
	".stfolder",
}

var nextcloudJournal = regexp.MustCompile(`^\.(_?sync_[0-9a-f]{12}|csync_journal)\.db$`)

// defaultFolders matches the folders that sync clients use by default, relative to the home folder.
var defaultFolders = regexp.MustCompile(`^(Library/(CloudStorage|Mobile Documents)|iCloudDrive|Nextcloud\d*` +
	`|Google Drive|(Dropbox|My Drive)( \(.+\))?|OneDrive( - .+)?)$`)

// isSynced reports whether a sync client copies a real folder, which need not exist yet.
func isSynced(dir string) bool {
	home := userpath.Real(userpath.Home())
	for above := range userpath.Upwards(dir) {
		fromHome, _ := filepath.Rel(home, above)
		if defaultFolders.MatchString(filepath.ToSlash(fromHome)) || placeholder.IsAt(above) || hasMarker(above) {
			return true
		}
	}
	isInside := func(root string) bool { return filepath.IsAbs(root) && userpath.Within(userpath.Real(root), dir) }
	return slices.ContainsFunc(announcedRoots(home), isInside)
}

func hasMarker(dir string) bool {
	entries, _ := os.ReadDir(dir) // A folder that cannot be listed shows no marker.
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		// A folder of this name has Dropbox's settings, and lies in the home folder.
		if e.Name() == ".dropbox" {
			return !e.IsDir()
		}
		return slices.Contains(markers, e.Name()) || nextcloudJournal.MatchString(e.Name())
	})
}

// announcedRoots returns the folders that sync clients name in the registry, in variables or by links. Some may be "".
func announcedRoots(home string) []string {
	roots := registeredRoots()
	for _, variable := range []string{"OneDrive", "OneDriveConsumer", "OneDriveCommercial"} {
		roots = append(roots, os.Getenv(variable))
	}
	// When iCloud Drive copies these two, they stay where they are and get a link in its own folder.
	for _, name := range []string{"Desktop", "Documents"} {
		link := filepath.Join(home, "Library", "Mobile Documents", "com~apple~CloudDocs", name)
		if userpath.Exists(link) {
			roots = append(roots, filepath.Join(home, name))
		}
	}
	return roots
}
