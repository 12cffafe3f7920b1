package sdk

// SettingType is the JSON type of a setting's value.
type SettingType string

// The types that a setting can have.
const (
	String  SettingType = "string"
	Integer SettingType = "integer"
	Number  SettingType = "number"
	Boolean SettingType = "boolean"
	Strings SettingType = "strings"
)

// Setting declares one value that users may set for a plugin. The host checks
// values against it and fills in the default before any call.
type Setting struct {
	Name        string      `json:"name"`
	Type        SettingType `json:"type"`
	Description string      `json:"description,omitempty"`
	Default     any         `json:"default,omitempty"`
	// Range is the least and the greatest value of a number, both included.
	Range []float64 `json:"range,omitempty"`
	// Choices, if any, are the only values that a string may have.
	Choices []string `json:"choices,omitempty"`
	// NeedsTrust marks a value that reaches beyond the database, such as a path
	// or a URL. The host uses it only if this user chose or trusted it.
	NeedsTrust bool `json:"needs_trust,omitempty"`
}

// Settings are the values in force for one call. A getter returns the zero
// value for a setting that is absent or has another type.
type Settings map[string]any

// String returns a string setting.
func (s Settings) String(name string) string {
	v, _ := s[name].(string)
	return v
}

// Bool returns a boolean setting.
func (s Settings) Bool(name string) bool {
	v, _ := s[name].(bool)
	return v
}

// Int returns an integer setting.
func (s Settings) Int(name string) int { return int(s.Float(name)) }

// Float returns a number setting.
func (s Settings) Float(name string) float64 {
	switch v := s[name].(type) {
	case float64:
		return v
	case int:
		return float64(v)
	case int64:
		return float64(v)
	}
	return 0
}

// Strings returns a setting that is a list of strings.
func (s Settings) Strings(name string) []string {
	if list, ok := s[name].([]string); ok {
		return list
	}
	values, _ := s[name].([]any)
	var list []string
	for _, v := range values {
		if str, ok := v.(string); ok {
			list = append(list, str)
		}
	}
	return list
}
