package web

import (
	"fmt"
	"slices"
	"testing"
)

func TestWhereIsSplitOnlyBetweenConditions(t *testing.T) {
	cases := map[string][]string{
		"":                            nil,
		"team=ops, year>=2025,":       {"team = ops", "year >= 2025"},
		"author=Lind, Ana, year=2020": {"author = Lind, Ana", "year = 2020"},
		`title="a, b=c", size=1,200`:  {"title = a, b=c", "size = 1,200"},
		`width=5", team=ops`:          {`width = 5"`, "team = ops"},
	}
	for where, want := range cases {
		conditions, err := parseWhere(where)
		var got []string
		for _, c := range conditions {
			got = append(got, fmt.Sprint(c.Key, " ", c.Op, " ", c.Value))
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gave %q, %v", where, got, err)
		}
	}
	if _, err := parseWhere("team, year=2020"); err == nil {
		t.Error("a key without a value was accepted")
	}
}
