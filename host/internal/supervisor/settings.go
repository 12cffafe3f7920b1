package supervisor

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/sdk"
)

// CheckSettings returns the settings in force for a plugin: the given values,
// checked against its description, and the defaults for the rest. A value may
// be a string as typed at a command line, where a list is "a,b" or JSON.
// Integers come back as int64, numbers as float64 and lists as []string.
func CheckSettings(info sdk.Info, values map[string]any) (sdk.Settings, error) {
	known := make([]string, len(info.Settings))
	for i, s := range info.Settings {
		known[i] = s.Name
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch {
		case len(known) == 0:
			return nil, sdk.Errorf(sdk.InvalidSettings, "plugin %q has no setting %q: it takes none", info.Name, name)
		case !slices.Contains(known, name):
			return nil, sdk.Errorf(sdk.InvalidSettings, "plugin %q has no setting %q: its settings are %s",
				info.Name, name, strings.Join(known, ", "))
		}
	}
	settings := make(sdk.Settings, len(known))
	for _, s := range info.Settings {
		given := values[s.Name]
		if given == nil {
			given = s.Default
		}
		if given == nil {
			continue
		}
		value, err := settingValue(s, given)
		if err != nil {
			return nil, sdk.Errorf(sdk.InvalidSettings, "plugin %q: the setting %q %v", info.Name, s.Name, err)
		}
		settings[s.Name] = value
	}
	return settings, nil
}

// settingValue converts a value to its setting's type. The error continues a sentence about the setting.
func settingValue(s sdk.Setting, given any) (any, error) {
	isNotOffered := func(choice string) bool { return len(s.Choices) > 0 && !slices.Contains(s.Choices, choice) }

	switch s.Type {
	case sdk.String:
		text, ok := given.(string)
		if !ok {
			return nil, mustBe("a string", given)
		}
		if isNotOffered(text) {
			return nil, mustBe("one of "+strings.Join(s.Choices, ", "), given)
		}
		return text, nil
	case sdk.Strings:
		list, ok := toStrings(given)
		if !ok {
			return nil, mustBe("a list of strings", given)
		}
		if slices.ContainsFunc(list, isNotOffered) {
			return nil, mustBe("a list out of "+strings.Join(s.Choices, ", "), given)
		}
		return list, nil
	case sdk.Boolean:
		value, err := strconv.ParseBool(strings.TrimSpace(fmt.Sprint(given)))
		if err != nil {
			return nil, mustBe("true or false", given)
		}
		return value, nil
	case sdk.Integer, sdk.Number:
		return numberValue(s, given)
	}
	return nil, fmt.Errorf("has the type %q, which this anole does not know: upgrade it", s.Type)
}

func numberValue(s sdk.Setting, given any) (any, error) {
	// From here on, a float64 no longer holds every whole number.
	const firstInexact = 1 << 53

	// Going through text takes in every numeric type that a decoder might give.
	n, err := strconv.ParseFloat(strings.TrimSpace(fmt.Sprint(given)), 64)
	switch {
	case s.Type == sdk.Integer && (err != nil || n != math.Trunc(n) || math.Abs(n) >= firstInexact):
		return nil, mustBe("a whole number", given)
	case err != nil || math.IsNaN(n) || math.IsInf(n, 0):
		return nil, mustBe("a number", given)
	case len(s.Range) == 2 && (n < s.Range[0] || n > s.Range[1]):
		return nil, mustBe("from "+decimal(s.Range[0])+" to "+decimal(s.Range[1]), given)
	case s.Type == sdk.Integer:
		return int64(n), nil
	}
	return n, nil
}

func mustBe(want string, given any) error {
	if text, ok := given.(string); ok {
		return fmt.Errorf("must be %s, not %q", want, text)
	}
	return fmt.Errorf("must be %s, not %v", want, given)
}

func decimal(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func toStrings(given any) ([]string, bool) {
	list := []string{}
	switch v := given.(type) {
	case []string:
		return append(list, v...), true
	case []any:
		for _, item := range v {
			text, ok := item.(string)
			if !ok {
				return nil, false
			}
			list = append(list, text)
		}
		return list, true
	case string:
		typed := strings.TrimSpace(v)
		if typed == "[]" || startsJSONList.MatchString(typed) {
			err := json.Unmarshal([]byte(v), &list)
			return list, err == nil
		}
		for _, item := range splitAtCommas(v) {
			item = strings.TrimSpace(item)
			if item != "" {
				list = append(list, item)
			}
		}
		return list, true
	}
	return nil, false
}

// startsJSONList tells ["a","b"] from a pattern such as [A-Z]+.
var startsJSONList = regexp.MustCompile(`^\[\s*"`)

// splitAtCommas splits a list, but not at commas in brackets, such as that in the pattern \d{3,4}.
func splitAtCommas(text string) (items []string) {
	depth, start := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(depth-1, 0)
		case ',':
			if depth == 0 {
				items = append(items, text[start:i])
				start = i + 1
			}
		}
	}
	return append(items, text[start:])
}
