package supervisor

import (
	"errors"
	"fmt"
	"strings"

	"github.com/anole/anole/sdk"
)

func checkChange(text string, change sdk.Change) error {
	end := 0
	for i, edit := range change.Edits {
		if err := checkRange(text, edit.Range); err != nil {
			return fmt.Errorf("edit %d %w", i, err)
		}
		if edit.Start < end {
			return fmt.Errorf("edit %d starts at %d, before the previous one ends at %d", i, edit.Start, end)
		}
		end = edit.End
	}
	if _, found := change.Replace[""]; found {
		return errors.New(`"replace" has an empty key`)
	}
	return checkMetadata(change.Metadata)
}

func checkAlternatives(alternatives []sdk.Alternative) error {
	for i, alternative := range alternatives {
		switch {
		case strings.TrimSpace(alternative.Query) == "":
			return fmt.Errorf("alternative %d has no query", i)
		case alternative.Weight <= 0 || alternative.Weight > 1:
			return fmt.Errorf("alternative %d has the weight %v, which is not above 0 and up to 1",
				i, alternative.Weight)
		}
	}
	return nil
}
