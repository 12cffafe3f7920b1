package supervisor

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/sdk"
)

// A name is typed in commands and may become a file's name or a key in a
// configuration file.
var validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)

// A scheme of one letter would be a drive on Windows.
var validScheme = regexp.MustCompile(`^[a-z][a-z0-9+.-]{1,31}$`)

func isBadScheme(scheme string) bool { return !validScheme.MatchString(scheme) }

func checkName(what, name string, taken map[string]bool) error {
	switch {
	case !validName.MatchString(name):
		return fmt.Errorf(`the %s name %q is not 1 to 64 letters, digits, "-" and "_"`, what, name)
	case taken[name]:
		return fmt.Errorf("the %s name %q is used twice", what, name)
	}
	taken[name] = true
	return nil
}

func checkDescription(m *sdk.Module) error {
	if err := checkName("module", m.Name, map[string]bool{}); err != nil {
		return err
	}
	if m.Version == "" {
		return errors.New("the module has no version")
	}
	for _, kind := range sdk.Kinds() {
		names := map[string]bool{}
		for _, info := range m.Plugins(kind) {
			if err := checkName(string(kind), info.Name, names); err != nil {
				return err
			}
			if err := checkDeclarations(info.Settings); err != nil {
				return fmt.Errorf("%s %q: %w", kind, info.Name, err)
			}
		}
	}
	for _, source := range m.Sources {
		if len(source.Schemes) == 0 || slices.ContainsFunc(source.Schemes, isBadScheme) {
			return fmt.Errorf(`source %q: give it schemes of two or more small letters and digits, such as "wiki"`,
				source.Name)
		}
	}
	for _, loader := range m.Loaders {
		if _, err := RecordStart(loader); err != nil {
			return err
		}
		for _, glob := range loader.Match {
			if !doublestar.ValidatePattern(glob) {
				return fmt.Errorf("loader %q: %q is not a glob", loader.Name, glob)
			}
		}
	}
	return nil
}

// RecordStart returns the pattern of the line break before a record, or nil if a loader takes only whole files.
func RecordStart(loader sdk.Loader) (*regexp.Regexp, error) {
	if loader.Split == "" {
		return nil, nil
	}
	// The pattern starts with a line break and not with "^". That makes it part of the literal prefix, which package
	// regexp finds many times faster.
	pattern, err := regexp.Compile(`\n(?:` + loader.Split + `)`)
	if err != nil {
		return nil, fmt.Errorf(`loader %q: its "split" is not a regular expression: %w`, loader.Name, err)
	}
	return pattern, nil
}

// checkDeclarations checks the settings that a plugin says it has.
func checkDeclarations(settings []sdk.Setting) error {
	names := map[string]bool{}
	for _, s := range settings {
		if err := checkName("setting", s.Name, names); err != nil {
			return err
		}
		if slices.Contains(config.HostKeys, s.Name) {
			return fmt.Errorf("the setting name %q is the host's own: choose another", s.Name)
		}
		if len(s.Range) != 0 && (len(s.Range) != 2 || s.Range[0] > s.Range[1]) {
			return fmt.Errorf("the range of %q is not a least and a greatest value", s.Name)
		}
		if s.Default != nil {
			if _, err := settingValue(s, s.Default); err != nil {
				return fmt.Errorf("the default of %q %w", s.Name, err)
			}
		}
	}
	return nil
}
