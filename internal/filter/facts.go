package filter

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/anole/anole/internal/corpus"
)

// An index that cannot run [Matcher.Match] can store a document's facts instead, and look for
// them in ranges. A fact is a hash of a key, a kind, and a value in bytes that sort as it does. They are stored.
const (
	factNumber  = 'n' // any number but a whole one in a string
	factWhole   = 'i' // such a one, exactly
	factRounded = 'r' // the same as a float64
	factDate    = 'd'
	factYear    = 'y' // a date that is a number too
	factText    = 't'

	// Texts that start with the same longestText bytes are told apart, but not ordered.
	longestText = 256
)

func factPrefix(key string, kind byte) string {
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%x%c", sum[:8], kind)
}

func wholeBytes(n int64) string { return fmt.Sprintf("%016x", uint64(n)^1<<63) }

func numberBytes(x float64) string {
	bits := int64(math.Float64bits(x))
	if bits < 0 {
		bits = math.MinInt64 - bits
	}
	return wholeBytes(bits)
}

func dateBytes(t time.Time) string { return wholeBytes(t.Unix()) + fmt.Sprintf("%09d", t.Nanosecond()) }

func textBytes(s string) string {
	if len(s) > longestText {
		sum := sha256.Sum256([]byte(s))
		return fmt.Sprintf("%s%x", s[:longestText], binary.BigEndian.Uint64(sum[:]))
	}
	return s
}

// Facts returns those of a document, in order.
func Facts(a corpus.Attributes) (facts []string) {
	if !a.Modified.IsZero() {
		facts = append(facts, factPrefix(modifiedKey, factDate)+dateBytes(a.Modified))
	}
	keys := appendKeys(nil, "", a.Metadata)
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		anyAt(a.Metadata, key, func(value any) bool {
			if key != modifiedKey {
				factsOf(value, func(kind byte, bytes string) { facts = append(facts, factPrefix(key, kind)+bytes) })
			}
			return false
		})
	}
	slices.Sort(facts)
	return slices.Compact(facts)
}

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

// factsOf has the cases of [operand.compare].
func factsOf(value any, add func(kind byte, bytes string)) {
	switch v := value.(type) {
	case time.Time:
		add(factDate, dateBytes(v))
		return
	case float64:
		add(factNumber, numberBytes(v))
		return
	}
	text := fmt.Sprint(value)
	o := parseOperand(text)
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		add(factWhole, wholeBytes(whole))
		add(factRounded, numberBytes(o.number))
	} else if o.isNumber {
		add(factNumber, numberBytes(o.number))
	}
	if o.isDate && o.isNumber {
		add(factYear, dateBytes(o.date.start))
	} else if o.isDate {
		add(factDate, dateBytes(o.date.start))
	}
	add(factText, textBytes(o.text))
}

// Test is a condition. It holds if a fact lies in one of the Ranges or, with Not, if none does.
type Test struct {
	Ranges []Range
	Not    bool
}

// Range is the facts from From up to To, which it leaves out.
type Range struct{ From, To string }

// Tests returns the filter's conditions.
func (m *Matcher) Tests() (tests []Test) {
	for _, c := range m.conditions {
		test, o := Test{Not: c.op == "!="}, c.operand
		between := func(kind byte, from, to string) {
			r := Range{factPrefix(c.key, kind) + from, factPrefix(c.key, kind) + to}
			switch c.op {
			case ">=":
				r.To = factPrefix(c.key, kind+1)
			case "<=":
				r.From = factPrefix(c.key, kind)
			}
			test.Ranges = append(test.Ranges, r)
		}
		equal := func(kind byte, bytes string) { between(kind, bytes, bytes+"\x00") }
		if o.isNumber {
			equal(factNumber, numberBytes(o.number))
			if whole, err := strconv.ParseInt(o.text, 10, 64); err == nil {
				equal(factWhole, wholeBytes(whole))
			} else {
				equal(factRounded, numberBytes(o.number))
			}
		}
		if o.isDate {
			between(factDate, dateBytes(o.date.start), dateBytes(o.date.end))
		}
		if o.isDate && !o.isNumber {
			between(factYear, dateBytes(o.date.start), dateBytes(o.date.end))
		} else if !o.isDate && !o.isNumber {
			equal(factText, textBytes(o.text))
		}
		tests = append(tests, test)
	}
	return tests
}
