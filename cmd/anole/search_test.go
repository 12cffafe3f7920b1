package main

import (
	"reflect"
	"testing"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
	"github.com/anole/anole/sdk"
)

func TestMatchesAreBoldAcrossLines(t *testing.T) {
	got := passageLines(host.Result{Text: "\nthe signing \n\nkey here\n", Matches: []sdk.Range{{Start: 5, End: 18}}})
	want := [][]term.Span{
		{term.Plain(" "), term.Plain("the "), term.Bold("signing")},
		nil,
		{term.Plain(" "), term.Bold("key"), term.Plain(" here")},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
