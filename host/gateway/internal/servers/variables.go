package servers

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// reference matches ${NAME} with its kind and default, $NAME and %NAME%.
// It leaves out $_, which shells always set, and which in a password is no variable.
var reference = regexp.MustCompile(`\$\{(env:|input:)?([\w.-]+)(:-[^}]*)?\}|\$([A-Za-z]\w*|_\w+)|%([A-Za-z_]\w*)%`)

// expander fills in ${NAME}, ${NAME:-default}, ${env:NAME}, ${input:id} and VS Code's own variables, and
// Gemini CLI's $NAME and %NAME%.
type expander struct {
	// builtin has VS Code's variables, and own the server's env. Both come before the gateway's environment.
	builtin, own map[string]string
	// unset names the variables in braces that were used and are not set.
	unset []string
	// hasUnsetValue says that a whole value looks like $NAME, and that there is no such variable.
	hasUnsetValue bool
	// percent says that %NAME% is a variable, as it is on Windows.
	percent bool
}

func newExpander(file string) *expander {
	workspace := filepath.Dir(file)
	base := filepath.Base(workspace)
	if base == ".vscode" || base == ".cursor" {
		workspace = filepath.Dir(workspace)
	}
	home, _ := os.UserHomeDir() // Without a home folder, the variable is empty.
	return &expander{percent: runtime.GOOS == "windows", builtin: map[string]string{
		"workspaceFolder":         workspace,
		"workspaceFolderBasename": filepath.Base(workspace),
		"userHome":                home,
		"pathSeparator":           string(filepath.Separator),
	}}
}

// expand fills in every form.
func (x *expander) expand(s string) string { return x.fill(s, true) }

// expandWord fills in one argument of a command. An argument with spaces may be a shell script, so a bare $NAME in it
// is left for the shell.
func (x *expander) expandWord(s string) string { return x.fill(s, !strings.ContainsAny(s, " \t\n;")) }

// fill replaces the references in a text. The forms without braces are replaced only with bareToo.
func (x *expander) fill(s string, bareToo bool) string {
	return reference.ReplaceAllStringFunc(s, func(whole string) string {
		m := reference.FindStringSubmatch(whole)
		if m[2] != "" {
			return x.braced(whole, m[1], m[2], m[3])
		}
		if !bareToo || whole[0] == '%' && !x.percent {
			return whole
		}
		name := cmp.Or(m[4], m[5])
		value, isSet := x.lookup(name)
		if isSet {
			return value
		}
		// An unset name may really be a password, such as "pa$SW0RD", which must neither change nor be quoted in a
		// warning.
		if whole == s && name == strings.ToUpper(name) {
			x.hasUnsetValue = true
		}
		return whole
	})
}

// braced returns the value of a reference in braces, such as ${env:NAME:-fallback}. Whole is its full text.
func (x *expander) braced(whole, kind, name, fallback string) string {
	if kind == "input:" { // There is nobody to prompt.
		name = strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(name))
	}
	value, isSet := x.builtin[name]
	if !isSet {
		value, isSet = x.lookup(name)
	}
	if value == "" && fallback != "" {
		return strings.TrimPrefix(fallback, ":-")
	}
	if isSet {
		return value
	}
	if !slices.Contains(x.unset, name) {
		x.unset = append(x.unset, name)
	}
	if kind == "" {
		return whole // It may be meant for a shell.
	}
	return ""
}

func (x *expander) lookup(name string) (value string, isSet bool) {
	value, isSet = x.own[name]
	if isSet {
		return value, true
	}
	return os.LookupEnv(name)
}

// warnings returns a warning for each variable that a server has used and that is not set.
func (x *expander) warnings(server string) (warnings []string) {
	if x.hasUnsetValue {
		warnings = append(warnings, "a $NAME in the env of the server "+server+" is not set, and stays as written")
	}
	for _, name := range x.unset {
		warnings = append(warnings, "the server "+server+" uses the variable "+name+", which is not set")
	}
	return warnings
}

// readEnvFile reads lines of the form NAME=VALUE, with the quotes, comments and "export" that .env files have.
func readEnvFile(path string) (map[string]string, error) {
	data, err := os.ReadFile(path)
	env := map[string]string{}
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		name, value, ok := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if !ok || strings.HasPrefix(name, "#") {
			continue
		}
		value = strings.TrimSpace(value)
		if value != "" && (value[0] == '"' || value[0] == '\'') {
			value, _, _ = strings.Cut(value[1:], value[:1])
		} else {
			value, _, _ = strings.Cut(value, " #")
		}
		env[strings.TrimSpace(name)] = value
	}
	return env, err
}
