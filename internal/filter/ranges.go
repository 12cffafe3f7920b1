package filter

import "strings"

// Test is a condition on a document's [Facts]. It holds if the document has one of the Exact facts or a fact in one
// of the Ranges, or if it passes all the tests of one list in Any. Not negates the outcome.
type Test struct {
	Exact  []string
	Ranges []Range
	Any    [][]Test
	Not    bool
}

// Range is the facts from From up to To, which it leaves out.
type Range struct{ From, To string }

// Tests returns the filter's dates and conditions, which must all hold.
func (m *Matcher) Tests() []Test {
	tests := m.conditions.tests()
	if m.dates != nil {
		prefix := factPrefix("", factDocumentDate)
		dates := Range{prefix + dateBytes(m.dates.start), prefix + dateBytes(m.dates.end)}
		tests = append(tests, Test{Ranges: []Range{dates}})
	}
	return tests
}

func (all allOf) tests() (tests []Test) {
	for _, c := range all {
		tests = append(tests, c.test())
	}
	return tests
}

func (alternatives anyOf) test() (t Test) {
	for _, all := range alternatives {
		t.Any = append(t.Any, all.tests())
	}
	return t
}

// test must agree with [operand.equals] and [operand.compare], and has the same cases.
func (c comparison) test() Test {
	o := c.operand
	t := Test{Not: c.op == "!=", Ranges: c.dateRanges()}
	text := textBytes(o.text)
	switch {
	case c.isEquality():
		t.Exact = []string{factPrefix(c.key, factText) + text, factPrefix(c.key, factDigits) + text}
		if o.nestedPrefix != "" {
			// In ASCII "0" comes right after "/", so this is the first text that lacks the prefix.
			end := strings.TrimSuffix(o.nestedPrefix, "/") + "0"
			t.Ranges = append(t.Ranges, c.rangeOf(factText, o.nestedPrefix, end))
		}
	case o.isNumber:
		t.Ranges = append(t.Ranges, c.rangeOf(factNumber, string(o.number), string(o.number)+"\x00"))
	case !o.isDate:
		t.Ranges = append(t.Ranges, c.rangeOf(factText, text, text+"\x00"))
	}
	return t
}

// dateRanges must agree with [operand.compareDate].
func (c comparison) dateRanges() []Range {
	if !c.operand.isDate {
		return nil
	}
	start := dateBytes(c.operand.date.start)
	end := dateBytes(c.operand.date.end)
	ranges := []Range{c.rangeOf(factDate, start, end)}
	if !c.operand.isNumber {
		ranges = append(ranges, c.rangeOf(factNumericDate, start, end))
	}
	return ranges
}

// rangeOf returns the facts of one kind that the comparison accepts, if those from start up to end equal its operand.
func (c comparison) rangeOf(kind byte, start, end string) Range {
	prefix := factPrefix(c.key, kind)
	nextKind := factPrefix(c.key, kind+1)
	switch c.op {
	case ">":
		return Range{prefix + end, nextKind}
	case ">=":
		return Range{prefix + start, nextKind}
	case "<":
		return Range{prefix, prefix + start}
	case "<=":
		return Range{prefix, prefix + end}
	}
	return Range{prefix + start, prefix + end}
}
