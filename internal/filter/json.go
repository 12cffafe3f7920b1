package filter

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
)

const (
	// maxJSONDepth counts objects and lists.
	maxJSONDepth = 16
	// firstInexact is the first whole number that a float64 shares with its neighbour.
	firstInexact = 1 << 53

	operatorsRemedy = "Use plain values, $eq, $ne, $gt, $gte, $lt, $lte, $in, $nin or $all under a key, " +
		`and $and or $or around filters, as in {"year": {"$gte": 2020}}.`
)

// orderOperators each take one value.
var orderOperators = map[string]string{"$gt": ">", "$gte": ">=", "$lt": "<", "$lte": "<="}

// FromJSON reads a filter in the notation of MongoDB and Chroma, such as {"team": "ops", "year": {"$gte": 2020}}.
// A plain list asks for any of its values, but under "tags" for all of them. Its errors are [fault.Invalid].
func FromJSON(values map[string]any) ([]corpus.Condition, error) {
	if len(values) == 0 {
		return nil, nil
	}
	conditions, err := jsonPath{}.object(values)
	if err != nil {
		return nil, err
	}
	_, err = Compile(corpus.Filter{Conditions: conditions})
	if err != nil {
		return nil, fault.Invalid("Correct the filter, or split it over several searches.", "%w", err)
	}
	return conditions, nil
}

// jsonPath is a place in a JSON filter. Its methods read what stands there, as conditions that must all hold.
type jsonPath struct {
	// key is the dotted metadata key so far. It is empty at the top.
	key   string
	depth int
}

// reader reads one element of a list.
type reader func(value any) ([]corpus.Condition, error)

func (p jsonPath) value(value any) ([]corpus.Condition, error) {
	p.depth++
	if p.depth > maxJSONDepth {
		return nil, fault.Invalid("Write it flatter.", "the filter is nested more than %d deep", maxJSONDepth)
	}
	switch v := value.(type) {
	case map[string]any:
		return p.object(v)
	case []any, []string:
		// A document has one team but many tags, so a list of teams is a choice and a list of tags narrows.
		if p.key == tagsKey {
			return p.allOf(v, p.value)
		}
		return p.anyOf(v, p.value)
	}
	return p.comparing("=")(value)
}

func (p jsonPath) object(object map[string]any) ([]corpus.Condition, error) {
	if len(object) == 0 {
		return nil, fault.Invalid("Give it a value, or leave it out.", "%s has an empty object", p)
	}
	var all []corpus.Condition
	for _, name := range slices.Sorted(maps.Keys(object)) {
		conditions, err := p.member(name, object[name])
		if err != nil {
			return nil, err
		}
		all = append(all, conditions...)
	}
	return all, nil
}

func (p jsonPath) member(name string, value any) ([]corpus.Condition, error) {
	switch {
	case name == "":
		return nil, fault.Invalid(`Name the metadata to compare, as in {"team": "ops"}.`, "%s has an empty key", p)
	case name == "$and" || name == "$or":
		return p.logical(name, value)
	case strings.HasPrefix(name, "$"):
		return p.operator(name, value)
	case p.key != "":
		name = p.key + "." + name
	}
	p.key = name
	return p.value(value)
}

func (p jsonPath) logical(name string, value any) ([]corpus.Condition, error) {
	list, isList := value.([]any)
	// Under a key, plain values are filters too, as in {"team": {"$or": ["ops", "dev"]}}.
	if !isList || p.key == "" && slices.ContainsFunc(list, isNotObject) {
		remedy := `Write {"` + name + `": [{"team": "ops"}, {"year": 2020}]}.`
		return nil, fault.Invalid(remedy, "%s takes a list of filters", name)
	}
	if name == "$and" {
		return p.allOf(list, p.value)
	}
	return p.anyOf(list, p.value)
}

func isNotObject(value any) bool {
	_, ok := value.(map[string]any)
	return !ok
}

func (p jsonPath) operator(name string, value any) ([]corpus.Condition, error) {
	switch {
	case p.key == "":
		return nil, fault.Invalid(operatorsRemedy, "a filter cannot start with %q", name)
	case name == "$eq" || name == "$all":
		return p.allOf(value, p.comparing("="))
	case name == "$ne" || name == "$nin":
		return p.allOf(value, p.comparing("!="))
	case name == "$in":
		return p.anyOf(value, p.comparing("="))
	case orderOperators[name] != "":
		return p.comparing(orderOperators[name])(value)
	}
	return nil, fault.Invalid(operatorsRemedy, "%s has the unknown operator %q", p, name)
}

// allOf asks for every element of a list.
func (p jsonPath) allOf(list any, read reader) ([]corpus.Condition, error) {
	each, err := p.each(list, read)
	return slices.Concat(each...), err
}

// anyOf asks for one element of a list.
func (p jsonPath) anyOf(list any, read reader) ([]corpus.Condition, error) {
	each, err := p.each(list, read)
	if err != nil {
		return nil, err
	}
	if len(each) == 1 {
		return each[0], nil
	}
	return []corpus.Condition{{Any: each}}, nil
}

// each reads the elements of a list. Anything else is taken for a list of one.
func (p jsonPath) each(list any, read reader) ([][]corpus.Condition, error) {
	elements := elementsOf(list)
	if len(elements) == 0 {
		return nil, fault.Invalid("List at least one value, or leave it out.", "%s has an empty list", p)
	}
	if len(elements) > maxComparisons {
		return nil, fault.Invalid("Split it over several searches.",
			"%s lists %d values, and the limit is %d", p, len(elements), maxComparisons)
	}
	var each [][]corpus.Condition
	for _, element := range elements {
		conditions, err := read(element)
		if err != nil {
			return nil, err
		}
		each = append(each, conditions)
	}
	return each, nil
}

func elementsOf(list any) (elements []any) {
	switch v := list.(type) {
	case []any:
		return v
	case []string:
		for _, s := range v {
			elements = append(elements, s)
		}
		return elements
	}
	return []any{list}
}

// comparing returns the reader of a scalar that is compared by op.
func (p jsonPath) comparing(op string) reader {
	return func(value any) ([]corpus.Condition, error) {
		written, err := p.scalar(value)
		if err != nil {
			return nil, err
		}
		return []corpus.Condition{{Key: p.key, Op: op, Value: written}}, nil
	}
}

func (p jsonPath) scalar(value any) (string, error) {
	switch v := value.(type) {
	case nil:
		return "", fault.Invalid("Give it a value, or leave the key out.", "%s has the value null", p)
	case float64:
		if math.Abs(v) >= firstInexact {
			return "", fault.Invalid("Send it as a string, in quotation marks.",
				"%s has a number too large to be exact", p)
		}
	case json.Number:
		if !isNumber(v.String()) {
			return "", fault.Invalid("Write out its digits.", "%s has a number with an exponent", p)
		}
	case string, bool, int, int64:
	default:
		return "", fault.Invalid("Compare with a string, a number or a boolean.",
			"%s has a list or an object where one value belongs", p)
	}
	return scalarOf("", value).written, nil
}

// String names the place in an error.
func (p jsonPath) String() string {
	if p.key == "" {
		return "the filter"
	}
	return `the filter on "` + corpus.Shorten(p.key, 100) + `"`
}
