package main

import (
	"testing"
	"time"

	"github.com/anole/anole/sdk"
)

func TestAScoreFadesWithAge(t *testing.T) {
	now := time.Date(2025, 3, 21, 0, 0, 0, 0, time.UTC)
	got, err := rerank(sdk.Settings{"weight": 0.5, "half_life": 10.0}, sdk.Search{Now: now}, []sdk.Candidate{
		{Score: 1, Modified: now},
		{Score: 1, Modified: now.AddDate(0, 0, -10)},
		{Score: 1, Modified: now, Metadata: map[string]any{"date": "2025-03-01"}},
	})
	if err != nil || got[0].Value != 1 || got[1].Value != 0.75 || got[2].Value != 0.625 {
		t.Fatalf("got %v, %v", got, err)
	}
}
