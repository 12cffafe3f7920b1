package tesseract

import (
	"context"
	"image"
	"slices"
	"strings"
	"sync"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/sdk"
)

// These are levels of tesseract's confidence, out of 100. Clean print has about 95 when it is read in its own language,
// and about 90 in a related one.
const (
	// Below minConfidence, a line is dropped: it is a picture, handwriting, or in another script.
	minConfidence = 50
	// Below fairConfidence, a page may be turned or in another script.
	fairConfidence = 80
	// From highConfidence, no other language is expected to read a page better.
	highConfidence = 94
)

// maxLanguagesAtOnce is how many languages a page is read in at once, if the user has not chosen them.
// Each adds time, and mistakes of its own.
const maxLanguagesAtOnce = 3

// A Reader reads the pages of one document. Several may be read at once.
type Reader struct {
	program program
	// languages are those that may be used. If isFixed, the user has chosen them, and every page is read in all of
	// them.
	languages []string
	isFixed   bool
	// canOrient says that the pack for orientation is installed.
	canOrient bool

	mu sync.Mutex
	// usual are the languages that have last read a page well, and so are the first guess for the next.
	usual []string
}

// Page is the text that was read with enough confidence.
type Page struct {
	Lines []Line
	// HasDropped says that some text was left out for low confidence, and IsDoubtful that another language might read
	// the page better.
	HasDropped, IsDoubtful bool
}

// NewReader finds tesseract and its languages. Chosen is a list such as "eng+deu", or empty for any that is installed.
func NewReader(chosen string) (*Reader, error) {
	program, err := find()
	if err != nil {
		return nil, err
	}
	packs, err := program.packs()
	if err != nil {
		return nil, err
	}
	r := &Reader{program: program, isFixed: chosen != "", canOrient: slices.Contains(packs, orientationPack)}
	if r.isFixed {
		r.languages = strings.Split(chosen, "+")
	} else {
		r.languages = slices.DeleteFunc(slices.Clone(packs), func(pack string) bool { return !isLanguage(pack) })
	}
	for _, language := range r.languages {
		if !slices.Contains(packs, language) {
			return nil, sdk.Errorf(sdk.Unavailable,
				"tesseract has no language %q; install its pack, or choose from tesseract --list-langs", language)
		}
	}
	if len(r.languages) == 0 {
		return nil, sdk.Errorf(sdk.Unavailable,
			"tesseract has no languages; install a pack, or correct TESSDATA_PREFIX")
	}
	r.usual = r.languagesFor()
	return r, nil
}

// Languages returns those that pages may be read in.
func (r *Reader) Languages() []string { return r.languages }

// languagesFor returns the languages in which to read a page, starting with those of the preferred ones that are
// installed. English is always added, for names and addresses. If only a few languages are installed then all are used,
// as a page may mix them.
func (r *Reader) languagesFor(preferred ...string) (languages []string) {
	if r.isFixed {
		return r.languages
	}
	wanted := append(slices.Clone(preferred), english)
	if len(r.languages) <= maxLanguagesAtOnce {
		wanted = append(wanted, r.languages...)
	}
	for _, language := range wanted {
		if slices.Contains(r.languages, language) && !slices.Contains(languages, language) {
			languages = append(languages, language)
		}
	}
	if len(languages) == 0 {
		return r.languages[:1]
	}
	return languages
}

// Read returns the text of a page.
func (r *Reader) Read(ctx context.Context, picture *image.Gray) (Page, error) {
	r.mu.Lock()
	usual := r.usual
	r.mu.Unlock()

	s := &search{Reader: r, picture: picture, tried: map[string]bool{}}
	best, err := s.run(ctx, usual)
	if err != nil {
		return Page{}, err
	}
	if best.confidence >= fairConfidence && len(best.languages) <= maxLanguagesAtOnce {
		r.mu.Lock()
		r.usual = r.languagesFor(best.languages...)
		r.mu.Unlock()
	}

	var page Page
	for _, line := range best.lines {
		if isLegible(line, best.confidence) {
			page.Lines = append(page.Lines, line)
		} else if isText(line) {
			page.HasDropped = true
		}
	}
	// Tesseract can be confident in a language that lacks the page's accents, so the language of the text is checked
	// too.
	isInItsLanguage := slices.Contains(best.languages, packFor(textOf(best.lines...)))
	page.IsDoubtful = page.HasDropped || best.confidence < highConfidence || !isInItsLanguage
	return page, nil
}

// isLegible reports whether a line was read well enough to keep. The bar is higher on a page that is mostly noise,
// since a few of its lines will look like words by chance.
func isLegible(line Line, pageConfidence float64) bool {
	if pageConfidence < minConfidence {
		return isText(line) && confidenceOf(line) >= fairConfidence
	}
	return confidenceOf(line) >= minConfidence
}

// isText reports whether a line has enough letters or digits to be text. A speck or a rule has not, and dropping one
// needs no warning.
func isText(line Line) bool {
	const leastSigns = 4
	signs := 0
	for _, r := range textOf(line) {
		if chars.InWord(r) {
			signs++
		}
	}
	return signs >= leastSigns
}
