package supervisor

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

// The errors of these checks are read by a plugin's author, so they count items from zero, as the author's code does.

// maxCoverage bounds how many times over pieces may cover their text. Each is
// indexed and embedded, so heavy overlap multiplies the work.
const maxCoverage = 32

func checkDocuments(docs []sdk.Document) error {
	keys := make(map[string]bool, len(docs))
	for i, d := range docs {
		// The host makes a key of a part's name.
		isNamedPart := d.Key == "" && d.Part != nil && d.Part.Name != ""
		if keys[d.Key] && !isNamedPart {
			return fmt.Errorf("two documents have the key %q: give each document of a file its own", d.Key)
		}
		keys[d.Key] = keys[d.Key] || !isNamedPart
		if err := checkDocument(d); err != nil {
			return fmt.Errorf("document %d: %w", i, err)
		}
	}
	return nil
}

func checkDocument(d sdk.Document) error {
	switch {
	case !utf8.ValidString(d.Text):
		return errors.New("the text is not valid UTF-8")
	case d.Part != nil && (d.Text != "" || d.Image != nil):
		return errors.New("it has a part, and a text or a picture too: return them as two documents")
	case d.Part != nil && d.Part.Name == "" && d.Part.Extension == "":
		return errors.New(`its part needs a name or an extension such as ".md", by which to choose a loader`)
	case d.Image != nil && (len(d.Image.Data) == 0 || !strings.HasPrefix(d.Image.MediaType, "image/")):
		return errors.New(`the picture needs data and a media type such as "image/jpeg"`)
	}
	if err := checkMetadata(d.Metadata); err != nil {
		return err
	}
	if err := checkBlocks(d.Text, d.Blocks); err != nil {
		return err
	}
	if err := checkDefinitions(d.Text, d.Definitions); err != nil {
		return err
	}
	return checkMarks(d.Text, d.Marks)
}

func checkMetadata(metadata map[string]any) error {
	tags := metadata["tags"]
	list, isList := tags.([]any)
	isOther := func(value any) bool {
		_, isString := value.(string)
		return !isString
	}
	if tags != nil && (!isList || slices.ContainsFunc(list, isOther)) {
		return errors.New(`the metadata "tags" is not a list of strings`)
	}
	return nil
}

func checkBlocks(text string, blocks []sdk.Block) error {
	end := 0
	for i, b := range blocks {
		err := checkRange(text, b.Range)
		switch {
		case err != nil:
			return fmt.Errorf("block %d %w", i, err)
		case b.Start < end:
			return fmt.Errorf("block %d starts at %d, before the previous one ends at %d", i, b.Start, end)
		case b.Kind == "":
			return fmt.Errorf("block %d has no kind", i)
		case b.Kind == sdk.BlockHeading && b.Level < 1:
			return fmt.Errorf("block %d is a heading of level %d, but levels count from 1", i, b.Level)
		case b.HeaderEnd != 0 && (b.HeaderEnd < b.Start || b.HeaderEnd > b.End || !onBoundary(text, b.HeaderEnd)):
			return fmt.Errorf("block %d has its header end at %d, outside the block or inside a character",
				i, b.HeaderEnd)
		}
		end = b.End
	}
	return nil
}

func checkMarks(text string, marks []sdk.Mark) error {
	at := 0
	for i, m := range marks {
		switch {
		case m.At < at || m.At > len(text):
			return fmt.Errorf("mark %d is at %d, out of order or outside the text of %d bytes", i, m.At, len(text))
		case !onBoundary(text, m.At):
			return fmt.Errorf("mark %d is at %d, inside a character: offsets count bytes of UTF-8", i, m.At)
		case m.Line < 0 || m.Page < 0 || m.Row < 0:
			return fmt.Errorf("mark %d has a negative line, page or row", i)
		}
		at = m.At
	}
	return nil
}

// checkPieces checks the chunks or the windows of a text.
func checkPieces(noun, text string, pieces []sdk.Range) error {
	start := -1
	var covered int64
	for i, r := range pieces {
		err := checkRange(text, r)
		switch {
		case err != nil:
			return fmt.Errorf("%s %d %w", noun, i, err)
		case r.Start == r.End:
			return fmt.Errorf("%s %d is empty", noun, i)
		case r.Start <= start:
			return fmt.Errorf("%s %d starts at %d, not after the previous one at %d", noun, i, r.Start, start)
		}
		start = r.Start
		covered += int64(r.End - r.Start)
	}
	// A short text may be covered more often, since that costs little.
	const allowance = 1 << 20
	if covered > maxCoverage*int64(len(text))+allowance {
		return fmt.Errorf("the %ss cover the text more than %d times over: reduce their overlap", noun, maxCoverage)
	}
	return nil
}

// checkRange returns an error that continues a sentence about the range's owner.
func checkRange(text string, r sdk.Range) error {
	switch {
	case r.Start < 0 || r.Start > r.End || r.End > len(text):
		return fmt.Errorf("runs from %d to %d in a text of %d bytes", r.Start, r.End, len(text))
	case !onBoundary(text, r.Start) || !onBoundary(text, r.End):
		return fmt.Errorf("runs from %d to %d, which splits a character: offsets count bytes of UTF-8", r.Start, r.End)
	}
	return nil
}

func onBoundary(text string, at int) bool { return at == len(text) || utf8.RuneStart(text[at]) }
