package filter

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/anole/anole/internal/corpus"
)

// microsoftDateKey is that of Microsoft's documentation, whose dates always have the month first.
const microsoftDateKey = "msdate"

// dateKeys are the metadata keys that date a document, the best first, as [plainKey] spells them.
var dateKeys = []string{
	"date", "dcdate",
	"published", "publishdate", "publisheddate", "publishedat", "pubdate", "datepublished", "publicationdate",
	"created", "createdat", "createddate", "datecreated", "creationdate",
	"updated", "updatedat", "lastupdated", "dateupdated", "lastmod", "lastmodified", "lastmodifiedat", "datemodified",
	"modified", microsoftDateKey,
}

var keySeparators = strings.NewReplacer("_", "", "-", "", ".", "", " ", "", ":", "")

// plainKey makes one key of created_at, createdAt and "Created at".
func plainKey(key string) string { return keySeparators.Replace(strings.ToLower(key)) }

// DateOf returns the date that a document gives itself, in its metadata or else in its file's name. Failing that it
// is the file's time, which may be zero. The result is in UTC, and shows the day and the clock that were written.
func DateOf(a corpus.Attributes) time.Time {
	if date, ok := dateInMetadata(a.Metadata); ok {
		return date
	}
	if date, ok := dateInName(a.Source); ok {
		return date
	}
	return a.Modified.UTC()
}

func dateInMetadata(metadata map[string]any) (time.Time, bool) {
	type candidate struct {
		rank int
		key  string
	}
	var candidates []candidate
	for key := range metadata {
		rank := slices.Index(dateKeys, plainKey(key))
		if rank >= 0 {
			candidates = append(candidates, candidate{rank, key})
		}
	}
	// Two spellings of one key are ordered too, or the date would change from one call to the next.
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), strings.Compare(b.key, a.key))
	})
	for _, c := range candidates {
		if date, ok := dateInValue(dateKeys[c.rank], metadata[c.key]); ok {
			return date, true
		}
	}
	return time.Time{}, false
}

// dateInValue returns the first date in a scalar or a list.
func dateInValue(key string, value any) (date time.Time, found bool) {
	found = anyScalar(value, func(element any) bool {
		written := strings.TrimSpace(scalarOf(key, element).written)
		// A notes vault links a date to its daily note, as in [[2025-03-31]].
		written = strings.Trim(written, "[]")
		_, ambiguous := otherReading(written)
		if ambiguous && key != microsoftDateKey {
			return false
		}
		p, ok := parseDate(written)
		date = asWritten(p.start)
		// Site generators write 0001-01-01 for a date that is not set.
		return ok && date.Year() > 1
	})
	return date, found
}

var (
	separatedDate = regexp.MustCompile(`(?:^|\D)([12]\d{3})[-_](\d\d)[-_](\d\d)(?:\D|$)`)
	// compactDate must be of these two centuries, because any eight digits look like it.
	compactDate = regexp.MustCompile(`(?:^|\D)((?:19|20)\d\d)(\d\d)(\d\d)(?:\D|$)`)
	dailyNote   = regexp.MustCompile(`(?:^|/)([12]\d{3})/(\d\d)/(\d\d)(?:\.\pL[^/]*)?$`)
	// hexadecimalID finds a UUID or a hash, in which eight digits can meet by chance.
	hexadecimalID = regexp.MustCompile(`(?i)[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{12,}`)
)

func dateInName(source string) (time.Time, bool) {
	name := path.Base(source)
	if date, ok := findDate(separatedDate, name); ok {
		return date, true
	}
	if compactDate.MatchString(name) {
		withoutIDs := hexadecimalID.ReplaceAllString(name, " ")
		if date, ok := findDate(compactDate, withoutIDs); ok {
			return date, true
		}
	}
	return findDate(dailyNote, source)
}

// findDate returns the first real date that a pattern finds. The pattern's groups are the year, the month and the day.
func findDate(pattern *regexp.Regexp, s string) (time.Time, bool) {
	for {
		at := pattern.FindStringSubmatchIndex(s)
		if at == nil {
			return time.Time{}, false
		}
		written := pattern.ExpandString(nil, "$1-$2-$3", s, at)
		date, err := time.Parse(time.DateOnly, string(written))
		if err == nil {
			return date, true
		}
		// The search goes on from the end of the day, as the character after it may also start the next match.
		endOfDay := at[len(at)-1]
		s = s[endOfDay:]
	}
}
