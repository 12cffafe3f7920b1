package supervisor

import (
	"slices"
	"strings"
)

// The variables that a worker inherits, whatever their case. A name that ends
// in "*" is a prefix. The rest, such as the user's API keys, stay with the host.
var (
	// No program starts reliably without these.
	everyWorker = []string{"SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "GOCOVERDIR", "GOMAXPROCS"}

	// A process may have to find its cache, run pip or npm, and download.
	processes = []string{
		"ANOLE_*", "HF_*", "HUGGINGFACE_HUB_CACHE",
		"HOME", "USER", "LOGNAME", "PATH", "TMPDIR", "XDG_*", "LANG", "LC_*", "TZ",
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY",
		"SSL_CERT_*", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS",
		"PIP_*", "NPM_CONFIG_*", "PYENV_*", "VIRTUAL_ENV", "CONDA_PREFIX",
		"USERPROFILE", "HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "PROGRAMFILES",
		"SYSTEMDRIVE", "COMSPEC", "PATHEXT", "TEMP", "TMP",
	}

	// The token guards the host's own server and is no plugin's business.
	withheld = []string{"ANOLE_TOKEN"}
)

// environment returns a worker's share of the host's environment.
func environment(host []string, process bool, asked []string) []string {
	var env []string
	for _, entry := range host {
		name, _, _ := strings.Cut(entry, "=")
		name = strings.ToUpper(name)
		forProcesses := (listed(processes, name) || listed(asked, name)) && !listed(withheld, name)
		if listed(everyWorker, name) || process && forProcesses {
			env = append(env, entry)
		}
	}
	// ONNX Runtime sends telemetry unless told not to, whichever plugin loads it.
	return append(env, "ORT_DISABLE_TELEMETRY=1")
}

func listed(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, isPrefix := strings.CutSuffix(pattern, "*")
		return name == pattern || isPrefix && strings.HasPrefix(name, prefix)
	})
}
