package modfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// defaultInterpreter returns what runs a Python script that cannot run by itself: the virtual environment beside it,
// as anole plugin build makes one, or else python3. For any other file it returns "".
func defaultInterpreter(path string, mode fs.FileMode) string {
	if filepath.Ext(path) != ".py" || runtime.GOOS != "windows" && mode&0o111 != 0 {
		return ""
	}
	own := filepath.Join(filepath.Dir(path), ".venv", "bin", "python")
	_, err := os.Stat(own)
	if err == nil {
		return own
	}
	return "python3"
}
