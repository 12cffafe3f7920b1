package location

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/anole/anole/internal/userpath"
)

// WorkingFolder returns the working folder, and whether it is usable as a sign of what the user wants. Folders such as
// / and C:\Windows are not, because desktop clients and service managers start programs there by default.
func WorkingFolder() (dir string, usable bool) {
	wd, err := os.Getwd()
	if err != nil {
		return "", false
	}
	wd = userpath.Real(wd)
	withoutDrive := filepath.ToSlash(wd[len(filepath.VolumeName(wd)):])
	return wd, !TooWide(wd) && !isSystemFolder(runtime.GOOS, withoutDrive)
}

// TooWide reports whether dir is the top of a file system or the home folder.
func TooWide(dir string) bool {
	home := userpath.Home()
	return filepath.Dir(dir) == dir || home != "" && dir == userpath.Real(home)
}

// These match the folders of the system and of installed programs. They go by name, because a client may have emptied
// the environment. Windows and macOS translate such names only for display.
var (
	windowsFolders = regexp.MustCompile(`(?i)^/(windows|program files( \(\w+\))?|programdata)(/|$)` +
		`|^/users(/[^/]+(/appdata(/.*)?)?)?$`)
	windowsTemporaryFolders = regexp.MustCompile(`(?i)/(appdata/local|windows)/temp/`)
	macFolders              = regexp.MustCompile(`^/(Applications|Library)(/|$)|^/System(/Library(/.*)?)?$` +
		`|\.app/Contents(/|$)|^/(Users|Volumes|private(/etc|/var)?)$`)
	unixFolders = regexp.MustCompile(`^/(dev|proc|sys|snap|(usr/)?(s?bin|lib|lib64|libexec))(/|$)` +
		`|^/(etc|home|opt|run|var|usr(/share|/local(/s?bin)?)?)$`)
)

// isSystemFolder takes a path with forward slashes and without a drive.
func isSystemFolder(system, dir string) bool {
	switch system {
	case "windows":
		return windowsFolders.MatchString(dir) && !windowsTemporaryFolders.MatchString(dir)
	case "darwin":
		return macFolders.MatchString(dir) || unixFolders.MatchString(dir)
	}
	// Users do work in /dev/shm, which is a disk in memory.
	return unixFolders.MatchString(dir) && !strings.HasPrefix(dir, "/dev/shm/")
}
