package filter

import (
	"slices"
	"strings"
)

// anyAt follows a dotted key into value, and tests the scalars there. At each level the longest literal key wins.
func anyAt(value any, key string, test func(any) bool) bool {
	switch v := value.(type) {
	case []any:
		return slices.ContainsFunc(v, func(e any) bool { return anyAt(e, key, test) })
	case map[string]any:
		if inner, ok := v[key]; ok {
			return anyScalar(inner, test)
		}
		for dot := strings.LastIndexByte(key, '.'); dot >= 0; dot = strings.LastIndexByte(key[:dot], '.') {
			if inner, ok := v[key[:dot]]; ok {
				return anyAt(inner, key[dot+1:], test)
			}
		}
	}
	return false
}

func anyScalar(value any, test func(any) bool) bool {
	switch v := value.(type) {
	case []any:
		return slices.ContainsFunc(v, func(e any) bool { return anyScalar(e, test) })
	case []string:
		return slices.ContainsFunc(v, func(e string) bool { return test(e) })
	case nil, map[string]any:
		return false
	}
	return test(value)
}

// appendKeys appends the dotted key of everything in value.
func appendKeys(keys []string, prefix string, value any) []string {
	switch v := value.(type) {
	case []any:
		for _, e := range v {
			keys = appendKeys(keys, prefix, e)
		}
	case map[string]any:
		for key, inner := range v {
			keys = appendKeys(append(keys, prefix+key), prefix+key+".", inner)
		}
	}
	return keys
}
