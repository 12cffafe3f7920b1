package web

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/filter"
)

// documentsPerPage is how many documents are listed at first.
const documentsPerPage = 60

// number returns a parameter of the URL as a whole number. It is 0 if the parameter is missing, negative or no number.
func number(r *http.Request, name string) int {
	n, _ := strconv.Atoi(r.URL.Query().Get(name))
	return max(n, 0)
}

// documents lists the documents that pass the page's filters.
func (a *api) documents(r *http.Request) (*host.ListReply, error) {
	query := r.URL.Query()
	conditions, err := parseWhere(query.Get("where"))
	if err != nil {
		return nil, err
	}
	return host.ListAll(r.Context(), a.engines, host.ListRequest{
		Source:      query.Get("source"),
		ContentType: query.Get("type"),
		Filters:     conditions,
		After:       query.Get("after"),
		Before:      query.Get("before"),
		Sort:        query.Get("sort"),
		Limit:       documentsPerPage + number(r, "more"),
	})
}

// parseWhere reads conditions with commas between them. In `author=Lind, Ana, year=2020` the first comma belongs to
// the value, since "Ana" is no condition. So does a comma within quotes.
func parseWhere(where string) ([]host.Filter, error) {
	var written []string
	for piece := range strings.SplitSeq(strings.Trim(where, ", "), ",") {
		_, err := filter.Parse(piece)
		last := len(written) - 1
		if last >= 0 && (err != nil || hasOpenQuote(written[last])) {
			written[last] += "," + piece
		} else if piece != "" {
			written = append(written, piece)
		}
	}

	var conditions []host.Filter
	for _, text := range written {
		condition, err := filter.Parse(text)
		if err != nil {
			return nil, err
		}
		inside, isOpened := strings.CutPrefix(condition.Value, `"`)
		inside, isClosed := strings.CutSuffix(inside, `"`)
		if isOpened && isClosed {
			condition.Value = inside
		}
		conditions = append(conditions, condition)
	}
	return conditions, nil
}

func hasOpenQuote(text string) bool {
	condition, _ := filter.Parse(text) // What is no condition has no value.
	inside, isOpened := strings.CutPrefix(condition.Value, `"`)
	return isOpened && !strings.HasSuffix(inside, `"`)
}
