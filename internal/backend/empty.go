package backend

import (
	"context"
	"iter"

	"github.com/anole/anole/internal/corpus"
)

// Empty reads as a database with nothing in it. It hands out no key, so the
// methods that take one are never called.
type Empty struct{ Reader }

//revive:disable:exported The methods are documented on Reader.

func (Empty) State() State                            { return State{} }
func (Empty) Prefetch(Wanted) error                   { return nil }
func (Empty) File(string) (*File, error)              { return nil, nil }
func (Empty) Find(string) (*Entry, error)             { return nil, nil }
func (Empty) Files(string) iter.Seq2[*File, error]    { return func(func(*File, error) bool) {} }
func (Empty) Entries(string) iter.Seq2[*Entry, error] { return func(func(*Entry, error) bool) {} }

func (Empty) Labelled(string, int) ([]*Entry, error)                     { return nil, nil }
func (Empty) Search(context.Context, corpus.Query) ([]corpus.Hit, error) { return nil, nil }
