package location

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/anole/anole/internal/userpath"
)

// ConfigFolder returns anole's folder in the user's configuration, or "" if the user has no home folder.
func ConfigFolder() string { return userFolder("XDG_CONFIG_HOME", ".config") }

// userFolder returns the folder "anole" in the folder that an XDG variable names, or in the system's equivalent, or "".
//
// Neither [os.UserConfigDir] nor github.com/adrg/xdg can replace it. Where a desktop client has emptied the
// environment, the first fails and the second takes "/" for the home folder, so the server would not find what the
// command line has stored. On Windows, the first also gives the roaming profile, which other machines share.
func userFolder(variable, underHome string) string {
	dir := os.Getenv(variable)
	if filepath.IsAbs(dir) {
		return filepath.Join(dir, "anole")
	}

	home := userpath.Home()
	if home == "" {
		return ""
	}
	switch runtime.GOOS {
	case "windows":
		underHome = "AppData/Local"
	case "darwin":
		underHome = "Library/Application Support"
	}
	return filepath.Join(home, underHome, "anole")
}
