package scaffold

import (
	"context"
	"io"
	"os/exec"
	"path/filepath"

	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// pythonScript returns the name of the plugin's script in a folder, main.py or NAME.py, or "" if there is neither.
func pythonScript(folder string) string {
	for _, name := range []string{"main.py", filepath.Base(folder) + ".py"} {
		if userpath.Exists(filepath.Join(folder, name)) {
			return name
		}
	}
	return ""
}

// buildPython installs what requirements.txt lists in .venv, the environment that anole then runs the script in.
func buildPython(ctx context.Context, folder string, log io.Writer) error {
	run := func(remedy, program string, args ...string) error {
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Dir = folder
		cmd.Stdout = log
		cmd.Stderr = log
		err := cmd.Run()
		if err == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		return fault.Fix(fault.New(fault.PluginFailed, "cannot set up the plugin's .venv: %w", err), remedy)
	}

	if !userpath.Exists(filepath.Join(folder, "requirements.txt")) {
		return fault.Invalid("List the plugin's packages there, with grpcio and grpcio-health-checking for the SDK.",
			"%s has no requirements.txt", folder)
	}
	bin := filepath.Join(folder, ".venv", "bin")
	// An attempt that failed may have left an environment without pip.
	if !userpath.Exists(filepath.Join(bin, "pip")) {
		err := run("Install Python 3.11 or later, with its venv module.", "python3", "-m", "venv", ".venv")
		if err != nil {
			return err
		}
	}
	return run("Mend what pip reports above.", filepath.Join(bin, "python"),
		"-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", "requirements.txt")
}
