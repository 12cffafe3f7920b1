package supervisor

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

const (
	maxDimensions = 1 << 16
	maxCaption    = 64 << 10
)

// maxAbilities bounds [sdk.Status.Abilities], such as the languages of OCR, which are stored with each file that has
// incomplete pages.
const maxAbilities = 1000

func isBadAbility(name string) bool { return name == "" || len(name) > 64 || name != printable(name) }

func checkStatus(kind sdk.Kind, goal sdk.Goal, s sdk.Status) error {
	switch {
	case s.Progress != nil && (s.Progress.Done < 0 || s.Progress.Total < 0):
		return errors.New("its progress is negative")
	case len(s.Abilities) > maxAbilities || slices.ContainsFunc(s.Abilities, isBadAbility):
		return fmt.Errorf("its abilities are not up to %d printable names of 1 to 64 bytes", maxAbilities)
	case s.Progress != nil || kind != sdk.KindEmbedder:
		return nil
	case s.Model == nil && goal == sdk.Inspect:
		return nil // Some models must be loaded before they can be identified.
	case s.Model == nil || s.Model.ID == "":
		return errors.New("an embedder that is ready must answer prepare with a model that has an id")
	case goal != sdk.Inspect && s.Model.Dimensions < 1 || s.Model.Dimensions > maxDimensions:
		return fmt.Errorf("its model has %d dimensions, not from 1 to %d", s.Model.Dimensions, maxDimensions)
	}
	return nil
}

func checkWindows(in sdk.Input, windows []sdk.Window) error {
	isEmptyWindow := len(windows) == 1 && windows[0].Range == (sdk.Range{})
	switch {
	case len(windows) == 0:
		return errors.New("an input has neither windows nor an error")
	case isEmptyWindow && (in.Image != nil || isBlank(in.Text)):
		return nil
	case in.Image != nil:
		return errors.New("a picture must have one window, from 0 to 0")
	}
	ranges := make([]sdk.Range, len(windows))
	for i, w := range windows {
		ranges[i] = w.Range
	}
	if err := checkPieces("window", in.Text, ranges); err != nil {
		return err
	}
	end := 0
	for _, r := range append(ranges, sdk.Range{Start: len(in.Text)}) {
		if r.Start > end && !isBlank(in.Text[end:r.Start]) {
			return fmt.Errorf("no window covers the text from %d to %d", end, r.Start)
		}
		end = max(end, r.End)
	}
	return nil
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

// normalize scales each vector to unit length, or says why it cannot.
func normalize(windows []sdk.Window, dimensions int) error {
	for i, w := range windows {
		var squares float64 // The square of a float32 can neither overflow nor vanish in a float64.
		for _, x := range w.Vector {
			squares += float64(x) * float64(x)
		}
		switch {
		case len(w.Vector) != dimensions:
			return fmt.Errorf("vector %d has %d dimensions instead of %d", i, len(w.Vector), dimensions)
		case math.IsNaN(squares) || math.IsInf(squares, 0):
			return fmt.Errorf("vector %d holds NaN or infinity", i)
		case squares == 0:
			return fmt.Errorf("vector %d is all zeros", i)
		}
		scale := 1 / math.Sqrt(squares)
		for j, x := range w.Vector {
			w.Vector[j] = float32(float64(x) * scale)
		}
	}
	return nil
}

// checkScore need not look for NaN, which JSON cannot carry.
func checkScore(s sdk.Score) error {
	if s.Value < 0 || s.Value > 1 {
		return fmt.Errorf("the score %v is not from 0 to 1", s.Value)
	}
	return nil
}

func checkCaption(text string) error {
	switch {
	case len(text) > maxCaption:
		return fmt.Errorf("the caption has %d bytes, and may have %d", len(text), maxCaption)
	case !utf8.ValidString(text):
		return errors.New("the caption is not valid UTF-8")
	}
	return nil
}
