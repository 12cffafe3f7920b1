package filter

import (
	"cmp"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestNumbersAreOrderedAsFractionsAre(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func() (number, *big.Rat) {
		written := pick(r, []string{"", "-", "+"}) +
			pick(r, []string{"0", "1", "01", "9", "10", "19", "12345678901234567890", "12345678901234567891"}) +
			pick(r, []string{"", ".0", ".1", ".10", ".09", ".15", ".9", ".100000000000000000001"})
		n, ok := parseNumber(written)
		if !ok {
			t.Fatalf("%s is not a number", written)
		}
		exact, _ := new(big.Rat).SetString(written)
		return n, exact
	}
	for range 10_000 {
		a, exactA := random()
		b, exactB := random()
		if got := cmp.Compare(a, b); got != exactA.Cmp(exactB) {
			t.Fatalf("%v against %v: got %d", exactA, exactB, got)
		}
	}
	for _, text := range []string{"", ".", "-", "-+1", "1.2.3", "12e34", "1-2", "0x10"} {
		if isNumber(text) {
			t.Errorf("%q is taken for a number", text)
		}
	}
}
