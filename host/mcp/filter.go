package mcp

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
)

// operators are those of the servers whose filters arrive as {"year": {"$gte": 2020}}.
var operators = map[string]string{"$eq": "=", "$ne": "!=", "$gte": ">=", "$lte": "<="}

// metadataFilters asks for every value given; a list asks for each of its elements.
func metadataFilters(values map[string]any) ([]host.Filter, error) {
	var filters []host.Filter
	var add func(key, op string, value any) error
	add = func(key, op string, value any) (err error) {
		switch v := value.(type) {
		case map[string]any:
			for _, name := range slices.Sorted(maps.Keys(v)) {
				switch {
				case operators[name] != "" && key != "":
					err = cmp.Or(err, add(key, operators[name], v[name]))
				case name == "" || name[0] == '$':
					return fault.Invalid("Use plain values, or $eq, $ne, $gte and $lte under a key.", "filter_metadata cannot have the key %q", name)
				case key == "":
					err = cmp.Or(err, add(name, op, v[name]))
				default:
					err = cmp.Or(err, add(key+"."+name, op, v[name]))
				}
			}
		case []any:
			for _, element := range v {
				err = cmp.Or(err, add(key, op, element))
			}
		case string:
			filters = append(filters, host.Filter{Key: key, Op: op, Value: v})
		case float64:
			filters = append(filters, host.Filter{Key: key, Op: op, Value: strconv.FormatFloat(v, 'f', -1, 64)})
		case bool:
			filters = append(filters, host.Filter{Key: key, Op: op, Value: fmt.Sprint(v)})
		}
		return err
	}
	err := add("", "=", values)
	return filters, err
}
