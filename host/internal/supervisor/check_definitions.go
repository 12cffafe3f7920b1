package supervisor

import (
	"fmt"
	"slices"

	"github.com/anole/anole/sdk"
)

func checkDefinitions(text string, definitions []sdk.Definition) error {
	// An open definition is one that later ones may still lie in.
	type opened struct {
		index int
		// names is the length of the definition's path.
		names int
	}
	var open []opened
	for i := range definitions {
		d := &definitions[i]
		if err := checkDefinition(text, d); err != nil {
			return fmt.Errorf("definition %d %w", i, err)
		}
		if i > 0 && d.Start < definitions[i-1].Start {
			return fmt.Errorf("definition %d starts before the previous one: put them in order of start", i)
		}
		names := len(d.Scope) + 1
		isSibling := false
		for len(open) > 0 {
			last := open[len(open)-1]
			outer := &definitions[last.index]
			if outer.Encloses(d) {
				names += last.names
				break
			}
			if outer.Range == d.Range {
				// The members that follow belong to the first definition with this range, which stays open.
				isSibling = true
				names += last.names - len(outer.Scope) - 1
				break
			}
			if outer.End > d.Start {
				return fmt.Errorf("definition %d starts inside definition %d and ends after it: "+
					"nest them, the outer one first", i, last.index)
			}
			open = open[:len(open)-1]
		}
		if names > sdk.MaxPath {
			return fmt.Errorf("definition %d has a path of %d names, and the limit is %d", i, names, sdk.MaxPath)
		}
		if !isSibling {
			open = append(open, opened{i, names})
		}
	}
	return nil
}

// checkDefinition returns an error that continues a sentence about the definition.
func checkDefinition(text string, d *sdk.Definition) error {
	if err := checkRange(text, d.Range); err != nil {
		return err
	}
	switch {
	case d.Name == "" || slices.Contains(d.Scope, ""):
		return fmt.Errorf("has an empty name in %q", append(slices.Clip(d.Scope), d.Name))
	case d.NameAt < d.Start || d.NameAt >= d.End:
		return fmt.Errorf("has its name at %d, outside its range from %d to %d", d.NameAt, d.Start, d.End)
	case !onBoundary(text, d.NameAt):
		return fmt.Errorf("has its name at %d, inside a character: offsets count bytes of UTF-8", d.NameAt)
	}
	return nil
}
