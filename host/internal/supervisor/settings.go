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

// settingValue converts a value to its setting's type. The error continues a
// sentence about the setting.
func settingValue(s sdk.Setting, given any) (any, error) {
	refuse := func(want string) (any, error) {
		if text, ok := given.(string); ok {
			return nil, fmt.Errorf("must be %s, not %q", want, text)
		}
		return nil, fmt.Errorf("must be %s, not %v", want, given)
	}
	offered := func(v string) bool { return len(s.Choices) == 0 || slices.Contains(s.Choices, v) }

	switch s.Type {
	case sdk.String:
		text, ok := given.(string)
		switch {
		case !ok:
			return refuse("a string")
		case !offered(text):
			return refuse("one of " + strings.Join(s.Choices, ", "))
		}
		return text, nil
	case sdk.Strings:
		list, ok := toStrings(given)
		switch {
		case !ok:
			return refuse("a list of strings")
		case slices.ContainsFunc(list, func(v string) bool { return !offered(v) }):
			return refuse("a list out of " + strings.Join(s.Choices, ", "))
		}
		return list, nil
	case sdk.Boolean:
		if b, err := strconv.ParseBool(strings.TrimSpace(fmt.Sprint(given))); err == nil {
			return b, nil
		}
		return refuse("true or false")
	case sdk.Integer, sdk.Number:
		// Going through text takes in every numeric type that a decoder might give.
		n, err := strconv.ParseFloat(strings.TrimSpace(fmt.Sprint(given)), 64)
		switch {
		case s.Type == sdk.Integer && (err != nil || n != math.Trunc(n) || math.Abs(n) >= 1<<53):
			return refuse("a whole number")
		case err != nil || math.IsNaN(n) || math.IsInf(n, 0):
			return refuse("a number")
		case len(s.Range) == 2 && (n < s.Range[0] || n > s.Range[1]):
			return refuse("from " + decimal(s.Range[0]) + " to " + decimal(s.Range[1]))
		case s.Type == sdk.Integer:
			return int64(n), nil
		}
		return n, nil
	}
	return nil, fmt.Errorf("has the type %q, which this anole does not know: upgrade it", s.Type)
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
		if typed := strings.TrimSpace(v); typed == "[]" || startsJSONList.MatchString(typed) {
			err := json.Unmarshal([]byte(v), &list)
			return list, err == nil
		}
		for _, item := range splitAtCommas(v) {
			if item = strings.TrimSpace(item); item != "" {
				list = append(list, item)
			}
		}
		return list, true
	}
	return nil, false
}

// startsJSONList tells ["a","b"] from a pattern such as [A-Z]+.
var startsJSONList = regexp.MustCompile(`^\[\s*"`)

// splitAtCommas leaves whole what stands in brackets, such as the {3,4} of a pattern.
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
