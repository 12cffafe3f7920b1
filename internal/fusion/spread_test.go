package fusion

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

const (
	rotate = "Rotate the signing keys every ninety days, and revoke the old ones " +
		"once all services in version 7.5 have reloaded them from the vault."
	edited = "Rotate the signing keys every ninety days and revoke the old ones, " +
		"once all services in version 7.6 have reloaded them from the vault"
	japanese = "署名鍵は九十日ごとに必ず更新してください"
	backup   = "Keep a copy of each key in the second vault."
	unknown  = "Lunch is at noon."
)

type passage struct {
	document uint64
	score    float64
	text     string
}

func spreadOf(t *testing.T, passages []passage, limit int) []int {
	t.Helper()
	var hits []Contender
	for _, p := range passages {
		hits = append(hits, Contender{Key: p.document, Score: p.score})
	}
	order, err := Spread(hits, limit, func(i int) (string, error) { return passages[i].text, nil })
	if err != nil {
		t.Fatal(err)
	}
	return order
}

func TestRepeatsGiveWayButStay(t *testing.T) {
	for name, c := range map[string]struct {
		passages []passage
		want     []int
	}{
		"a near copy": {
			[]passage{{1, 0.9, rotate}, {2, 0.9, edited}, {3, 0.7, backup}, {4, 0.1, unknown}},
			[]int{0, 2, 1, 3},
		},
		"the same document":     {[]passage{{1, 0.9, rotate}, {1, 0.8, backup}, {2, 0.79, unknown}}, []int{0, 2, 1}},
		"but not to a poor hit": {[]passage{{1, 0.9, rotate}, {1, 0.8, backup}, {2, 0.4, unknown}}, []int{0, 1, 2}},
		"many copies, then junk": {
			[]passage{{1, 0.8, rotate}, {2, 0.8, rotate}, {3, 0.8, rotate}, {4, 0.8, rotate}, {5, 0.2, unknown}},
			[]int{0, 1, 2, 3, 4},
		},
		"text without spaces": {
			[]passage{{1, 0.9, japanese}, {2, 0.9, japanese + "ね"}, {3, 0.7, "鍵の控えを保管する"}},
			[]int{0, 2, 1},
		},
		"no words": {[]passage{{1, 0.9, ""}, {2, 0.8, ""}, {3, 0.7, backup}}, []int{0, 1, 2}},
	} {
		if got := spreadOf(t, c.passages, 10); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestFarPartsOfADocumentAreNotSiblings(t *testing.T) {
	texts := []string{rotate, backup, unknown}
	hits := []Contender{
		{Key: 1, Stretch: StretchOf(3), Score: 0.9},
		{Key: 1, Stretch: StretchOf(4), Score: 0.8},
		{Key: 1, Stretch: StretchOf(400), Score: 0.79},
	}
	order, err := Spread(hits, len(hits), func(i int) (string, error) { return texts[i], nil })
	if err != nil || !slices.Equal(order, []int{0, 2, 1}) {
		t.Errorf("got %v, %v", order, err)
	}
}

func TestSpreadDoesNotDependOnTheLimit(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	passages := make([]passage, 200)
	for i := range passages {
		passages[i] = passage{r.Uint64N(10), 1 - float64(i)/199, fmt.Sprint("text ", r.IntN(20))}
	}
	all := spreadOf(t, passages, len(passages))
	if distinct := slices.Compact(slices.Sorted(slices.Values(all))); len(distinct) != len(passages) {
		t.Fatalf("%d of %d hits are left", len(distinct), len(passages))
	}
	for _, limit := range []int{1, 10, 100} {
		if got := spreadOf(t, passages[:Reach(limit)], limit); !slices.Equal(got, all[:limit]) {
			t.Errorf("the first %d are %v, want %v", limit, got, all[:limit])
		}
	}
}
