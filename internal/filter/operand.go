package filter

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// scalar is one value of a document's metadata.
type scalar struct {
	// written is the value as text. Loaders keep 1.10 and 01234 as strings, so a number has one way to be written.
	written string
	// isJSONNumber is set for a value that is stored as a number. It is neither above nor below a text such as "abc".
	isJSONNumber bool
}

func scalarOf(key string, value any) scalar {
	switch v := value.(type) {
	case string:
		if key == tagsKey {
			v = strings.TrimPrefix(v, "#")
		}
		return scalar{written: v}
	case float64:
		return scalar{written: strconv.FormatFloat(v, 'f', -1, 64), isJSONNumber: true}
	case int, int64:
		return scalar{written: fmt.Sprint(v), isJSONNumber: true}
	case time.Time:
		return scalar{written: v.Format(time.RFC3339Nano)}
	}
	return scalar{written: fmt.Sprint(value)}
}

func (s scalar) text() string { return strings.ToLower(s.written) }

// operand is the right side of a condition, in every type that it can be read as.
type operand struct {
	text             string
	number           number
	date             period
	isNumber, isDate bool
	// nestedPrefix starts the tags that lie under this one. It is empty under other keys.
	nestedPrefix string
}

func parseOperand(key, value string) operand {
	s := scalarOf(key, value)
	o := operand{text: s.text()}
	o.number, o.isNumber = parseNumber(s.written)
	o.date, o.isDate = parseDate(s.written)
	// A fact has only the start of a long text, so a longer prefix could not be looked for.
	if key == tagsKey && len(o.text) < longestText {
		o.nestedPrefix = strings.TrimSuffix(o.text, "/") + "/"
	}
	return o
}

// equals compares numbers as they are written, because version 1.10 is not 1.1, and postcode 01234 is not 1234.
func (o operand) equals(v scalar) bool {
	text := v.text()
	if text == o.text {
		return true
	}
	if o.nestedPrefix != "" && strings.HasPrefix(text, o.nestedPrefix) {
		return true
	}
	order, ok := o.compareDate(v)
	return ok && order == 0
}

// compare orders a value against the operand. It reports false if the
// two are of different types: "unknown" is neither above nor below 5.
func (o operand) compare(v scalar) (int, bool) {
	if !o.isNumber && !o.isDate {
		return strings.Compare(v.text(), o.text), !v.isJSONNumber
	}
	if o.isNumber {
		if n, ok := parseNumber(v.written); ok {
			return cmp.Compare(n, o.number), true
		}
	}
	return o.compareDate(v)
}

// compareDate reports false for two numbers, although both 2025 and 20250331 can be read as dates.
func (o operand) compareDate(v scalar) (int, bool) {
	if !o.isDate || o.isNumber && isNumber(v.written) {
		return 0, false
	}
	date, ok := parseDate(v.written)
	return o.date.compare(date.start), ok
}
