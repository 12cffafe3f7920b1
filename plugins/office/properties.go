package office

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/anole/anole/plugins/internal/lazyregexp"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/internal/title"
)

// generators are libraries that put their own name where the author's belongs.
var generators = []string{"python-docx", "openpyxl", "Apache POI", "PptxGenJS", "Un-named"}

// templateDates are those of the empty files from which python-docx, python-pptx and Excel's libraries start.
var templateDates = []string{"2013-12-23T23:15", "2013-01-27T09:15", "2006-09-16T00:00", "2015-06-05T18:1"}

var datedName = lazyregexp.New(`(?:^|\D)(?:19|20)\d\d[-_/]?(?:0[1-9]|1[0-2])[-_/]?[0-3]\d(?:\D|$)`)

// properties reads Dublin Core, which all these formats use.
func (f file) properties(n *markup.Node) {
	claimed := n.Find("title").Content()
	if !title.IsFileName(claimed) {
		f.Title = title.FromProperty(claimed)
	}
	author := cmp.Or(n.Find("initial-creator").Content(), n.Find("creator").Content())
	if !slices.Contains(generators, author) {
		f.Meta("author", author)
	}
	f.Meta("tags", cmp.Or(n.Find("keywords").Content(), n.Find("keyword").Content()))
}

// date records when the document was last saved, if that can be believed. The date of its creation is of no use,
// since every copy of a template or of last year's report inherits it.
func (f file) date(saved, mainPart string) {
	saved = strings.TrimSpace(saved)
	day, err := time.Parse(time.DateOnly, saved[:min(len(saved), len(time.DateOnly))])
	// Programs write 1601, 1970 or 1980 for no date.
	if err != nil || day.Year() <= 1980 {
		return
	}
	// A program that fills in a template keeps its properties, but packs the parts with the time at which it ran.
	// Office itself packs them with 1980. Two days allow for any time zone.
	isStale := f.Packed(mainPart).After(day.AddDate(0, 0, 2))
	isTemplate := slices.ContainsFunc(templateDates, func(date string) bool { return strings.HasPrefix(saved, date) })
	// The host prefers metadata to a date in the file's name. But the date in "2025-03-31 minutes.docx" is more telling
	// than that of its last edit.
	if !isStale && !isTemplate && !datedName().MatchString(f.fileName) {
		f.Meta("date", saved)
	}
}
