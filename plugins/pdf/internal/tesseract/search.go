package tesseract

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"
	"unicode"

	"github.com/abadojack/whatlanggo"
)

// A search looks for the languages and the rotation in which a page reads best. Reading it in each of a hundred
// languages would take minutes, so each step starts from what the best reading so far shows.
type search struct {
	*Reader
	picture *image.Gray
	tried   map[string]bool
	best    trial
	// err ends the search.
	err error
}

// A method is one way to read a page.
type method struct {
	// languages start with the preferred one.
	languages []string
	// turns are quarter turns clockwise.
	turns int
	// isOneBlock takes all of the page for text, without a search for its columns and pictures.
	isOneBlock bool
}

// A trial is the result of a method.
type trial struct {
	method
	lines        []Line
	confidence   float64
	overlooksInk bool
}

// run returns the best reading of the page. Most pages need only one: those that are upright, and in the language of
// the previous page.
func (s *search) run(ctx context.Context, usual []string) (trial, error) {
	s.best = s.read(ctx, method{languages: usual})
	if len(s.best.lines) == 0 && s.best.overlooksInk {
		s.best = s.read(ctx, method{languages: usual, isOneBlock: true})
	}
	if len(s.best.lines) == 0 {
		// Lines are found in any script and rotation, so this is a blank page or a photograph.
		return s.best, s.err
	}
	if s.isPoor() {
		s.tryOrientation(ctx)
	}
	if s.isPoor() {
		s.tryEveryTurn(ctx)
	}
	if s.isPoor() || s.hasForeignLines() {
		s.tryCommonScripts(ctx)
	}
	s.tryDetectedLanguage(ctx)
	s.tryWholeSyllables(ctx)
	s.tryWithoutEnglish(ctx)
	if s.best.overlooksInk {
		s.tryOneBlock(ctx)
	}
	return s.best, s.err
}

func (s *search) isPoor() bool { return s.best.confidence < fairConfidence }

// read runs tesseract with a method. If that method has been tried already, it returns an empty trial, which cannot
// become the best.
func (s *search) read(ctx context.Context, how method) trial {
	t := trial{method: how}
	id := fmt.Sprint(how)
	if s.tried[id] || s.err != nil {
		return t
	}
	s.tried[id] = true
	picture := rotated(s.picture, how.turns)
	t.lines, s.err = s.program.recognise(ctx, picture, how)
	t.overlooksInk = overlooksInk(picture, t.lines)
	if runDownwards(t.lines) {
		turnLeft(t.lines)
	}
	t.confidence = confidenceOf(t.lines...)
	return t
}

// try reads the page, and keeps the result if it beats the best by a margin, which may be negative.
func (s *search) try(ctx context.Context, languages []string, turns int, margin float64) {
	next := s.read(ctx, method{languages: languages, turns: turns, isOneBlock: s.best.isOneBlock})
	// A reading can also reach a high confidence by overlooking most of the page.
	isWhole := 2*lengthOf(next.lines) >= lengthOf(s.best.lines)
	if isWhole && next.confidence > s.best.confidence+margin {
		s.best = next
	}
}

// tryOneBlock is for a page with few lines, some of which tesseract has taken for a picture.
func (s *search) tryOneBlock(ctx context.Context) {
	const clearlyLonger, nearlyAsGood = 1.2, -5
	how := s.best.method
	how.isOneBlock = true
	next := s.read(ctx, how)
	isLonger := float64(lengthOf(next.lines)) > clearlyLonger*float64(lengthOf(s.best.lines))
	if isLonger && next.confidence > s.best.confidence+nearlyAsGood {
		s.best = next
	}
}

// tryWholeSyllables is for a page with a few lines of Korean. Tesseract takes the gaps within its syllables for those
// between columns, and leaves the strokes that it has cut off as lines of their own.
func (s *search) tryWholeSyllables(ctx context.Context) {
	const minFragments, nearlyAsGood = 2, -5
	fragments := countFragments(s.best.lines)
	if fragments < minFragments || whatlanggo.DetectScript(textOf(s.best.lines...)) != unicode.Hangul {
		return
	}
	how := s.best.method
	how.isOneBlock = true
	next := s.read(ctx, how)
	isWhole := lengthOf(next.lines) >= lengthOf(s.best.lines) && countFragments(next.lines) < fragments
	if isWhole && next.confidence > s.best.confidence+nearlyAsGood {
		s.best = next
	}
}

// countFragments counts the lines of only a sign or two that read badly.
func countFragments(lines []Line) (count int) {
	for _, line := range lines {
		if !isText(line) && confidenceOf(line) < fairConfidence {
			count++
		}
	}
	return count
}

// lengthOf adds up the widths of some lines.
func lengthOf(lines []Line) (pixels int) {
	for _, line := range lines {
		pixels += line.Box.Dx()
	}
	return pixels
}

// tryOrientation asks tesseract for the page's rotation and script, and tries the packs for that.
func (s *search) tryOrientation(ctx context.Context) {
	const mostPacks = 4
	if !s.canOrient {
		return
	}
	turns, script := s.program.orientation(ctx, s.picture)
	packs := s.installed(scriptPacks[script])
	if len(packs) == 0 {
		s.try(ctx, s.best.languages, turns, 0)
	}
	for _, pack := range packs[:min(len(packs), mostPacks)] {
		s.try(ctx, s.languagesFor(pack), turns, 0)
	}
	if s.isPoor() {
		s.try(ctx, s.languagesFor(), turns, 0)
	}
}

// tryEveryTurn is for a page whose rotation tesseract has not told, or has told wrong. Text that runs downwards is
// read as it is, so half a turn covers both of the other ways.
func (s *search) tryEveryTurn(ctx context.Context) {
	const clearlyBetter = 10
	s.try(ctx, s.best.languages, (s.best.turns+2)%4, clearlyBetter)
}

// hasForeignLines reports whether a page that reads well has a long line that does not.
func (s *search) hasForeignLines() bool {
	const longLine = 6
	return slices.ContainsFunc(s.best.lines, func(line Line) bool {
		return confidenceOf(line) < minConfidence && isText(line) && line.Box.Dx() > longLine*line.Box.Dy()
	})
}

// tryCommonScripts is for a page that mixes scripts, or has too little text for tesseract to tell its own.
func (s *search) tryCommonScripts(ctx context.Context) {
	// With so many signs to choose from, noise looks a little more like text.
	const clearlyBetter = 2
	s.try(ctx, s.languagesFor(slices.Concat(s.best.languages, commonScripts)...), s.best.turns, clearlyBetter)
}

// tryDetectedLanguage reads the page in the language of its words. French that was read as English has lost its
// accents, but is still plainly French.
func (s *search) tryDetectedLanguage(ctx context.Context) {
	// Confidence hardly shows a lost accent, so the detected language need not be ahead.
	const nearlyAsGood = -1
	pack := packFor(textOf(s.best.lines...))
	if s.best.confidence >= minConfidence && slices.Contains(s.languages, pack) && pack != s.best.languages[0] {
		s.try(ctx, s.languagesFor(pack), s.best.turns, nearlyAsGood)
	}
}

// tryWithoutEnglish is for a page in another script with a few Latin letters. Tesseract takes some Korean or Russian
// words for English ones. If they really are English, the page's own language reads them badly.
func (s *search) tryWithoutEnglish(ctx context.Context) {
	const nearlyAsGood = -0.5
	text := textOf(s.best.lines...)
	isLatin := func(r rune) bool { return unicode.Is(unicode.Latin, r) }
	hasStrays := whatlanggo.DetectScript(text) != unicode.Latin && strings.ContainsFunc(text, isLatin)
	if hasStrays && !s.isFixed && !s.isPoor() && s.best.languages[0] != english {
		s.try(ctx, s.best.languages[:1], s.best.turns, nearlyAsGood)
	}
}

func (s *search) installed(packs []string) []string {
	return slices.DeleteFunc(slices.Clone(packs), func(pack string) bool { return !slices.Contains(s.languages, pack) })
}
