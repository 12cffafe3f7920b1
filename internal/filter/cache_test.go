package filter

import (
	"errors"
	"fmt"
	"testing"

	"github.com/anole/anole/internal/corpus"
)

func TestCacheRemembersTheLatestFiltersAndNoFailure(t *testing.T) {
	var cache Cache[int]
	// get offers a value as the outcome of filter number n, and returns the outcome that the cache gives.
	get := func(n, value int, failure error) int {
		m, err := Compile(corpus.Filter{Source: fmt.Sprint(n)})
		if err != nil {
			t.Fatal(err)
		}
		outcome, err := cache.Get(m, func() (int, error) { return value, failure })
		if !errors.Is(err, failure) {
			t.Fatalf("filter %d gives %v, want %v", n, err, failure)
		}
		return outcome
	}

	get(0, -1, errors.New("interrupted"))
	for n := range cachedFilters + 1 {
		if got := get(n, n, nil); got != n {
			t.Errorf("filter %d first gives %d", n, got)
		}
	}
	if got := get(1, 100, nil); got != 1 {
		t.Errorf("a recent filter gives %d, want its remembered outcome", got)
	}
	if got := get(0, 100, nil); got != 100 {
		t.Errorf("the oldest filter gives %d, want it computed again", got)
	}
}
