// Package progress carries a progress callback in a context, so that any long
// operation can report without a parameter on every function.
package progress

import "context"

// Progress is the state of a long operation.
type Progress struct {
	// Task is a few words for the user, such as "indexing".
	Task string
	// Total is zero if it is unknown.
	Done, Total int64
	// Bytes says that the numbers count bytes of a download.
	Bytes bool
	// Unit names what the numbers count if that is neither bytes nor files, such as "chunks".
	Unit string
}

type key struct{}

// With returns a context whose operations call report, from any goroutine.
func With(ctx context.Context, report func(Progress)) context.Context {
	return context.WithValue(ctx, key{}, report)
}

// Report calls the function that [With] has put in the context, if there is one.
func Report(ctx context.Context, p Progress) {
	if report, ok := ctx.Value(key{}).(func(Progress)); ok {
		report(p)
	}
}
