package servers

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var reference = regexp.MustCompile(`\$\{(env:|input:)?([\w.-]+)(:-[^}]*)?\}`)

// expander fills in ${NAME}, ${NAME:-default}, ${env:NAME}, ${input:id} and VS Code's own variables.
type expander struct {
	builtin, own map[string]string
	unset        []string
}

func newExpander(file string) *expander {
	workspace := filepath.Dir(file)
	if base := filepath.Base(workspace); base == ".vscode" || base == ".cursor" {
		workspace = filepath.Dir(workspace)
	}
	home, _ := os.UserHomeDir() // without one it is empty
	return &expander{builtin: map[string]string{
		"workspaceFolder": workspace, "workspaceFolderBasename": filepath.Base(workspace), "userHome": home, "pathSeparator": string(filepath.Separator),
	}}
}

func (x *expander) expand(s string) string {
	return reference.ReplaceAllStringFunc(s, func(whole string) string {
		m := reference.FindStringSubmatch(whole)
		kind, name, fallback := m[1], m[2], m[3]
		if kind == "input:" { // there is nobody to prompt
			name = strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(name))
		}
		value, ok := x.builtin[name]
		if !ok {
			value, ok = x.own[name]
		}
		if !ok {
			value, ok = os.LookupEnv(name)
		}
		if value == "" && fallback != "" {
			return fallback[2:]
		} else if ok {
			return value
		}
		if !slices.Contains(x.unset, name) {
			x.unset = append(x.unset, name)
		}
		if kind == "" {
			return whole // it may be meant for a shell
		}
		return ""
	})
}

func readEnvFile(path string) (map[string]string, error) {
	data, err := os.ReadFile(path)
	env := map[string]string{}
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		name, value, ok := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if !ok || strings.HasPrefix(name, "#") {
			continue
		}
		if value = strings.TrimSpace(value); value != "" && (value[0] == '"' || value[0] == '\'') {
			value, _, _ = strings.Cut(value[1:], value[:1])
		} else {
			value, _, _ = strings.Cut(value, " #")
		}
		env[strings.TrimSpace(name)] = value
	}
	return env, err
}
