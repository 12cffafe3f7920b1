package wire

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/anole/anole/sdk"
)

// A user waits for a rerank call, and a Go guest would spend nearly all of it in encoding/json. So the guest's side
// has a shortcut for the usual request and reply. It gives the same result as encoding/json, which
// still handles every unusual message.

// scanRerankRequest decodes a request's header, and reports whether it could.
func scanRerankRequest(line []byte) (req request[candidate], ok bool) {
	s := newScanner(line)
	s.object(func(name string) {
		switch name {
		case "contract":
			req.Contract = int(s.number())
		case "plugin":
			req.Plugin = s.text()
		case "settings":
			req.Settings = s.values()
		case "search":
			req.Search = scanSearch(s)
		case "items":
			s.array(func() { req.Items = append(req.Items, scanCandidate(s)) })
		default:
			s.giveUp()
		}
	})
	return req, !s.gaveUp && s.rest == ""
}

func scanSearch(s *scanner) *sdk.Search {
	search := new(sdk.Search)
	s.object(func(name string) {
		switch name {
		case "query":
			search.Query = s.text()
		case "now":
			search.Now = s.time()
		default:
			s.giveUp()
		}
	})
	return search
}

func scanCandidate(s *scanner) (c candidate) {
	s.object(func(name string) {
		switch name {
		case "title":
			c.Title = s.text()
		case "source":
			c.Source = s.text()
		case "content_type":
			c.ContentType = s.text()
		case "headings":
			s.array(func() { c.Headings = append(c.Headings, s.text()) })
		case "metadata":
			c.Metadata = s.values()
		case "modified":
			c.Modified = s.time()
		case "score":
			c.Score = s.number()
		case "scores":
			c.Scores = map[string]float64{}
			s.object(func(reranker string) { c.Scores[reranker] = s.number() })
		case "text":
			s.expect('[')
			c.Text[0] = int(s.number())
			s.expect(',')
			c.Text[1] = int(s.number())
			s.expect(']')
		default:
			s.giveUp()
		}
	})
	return c
}

// printRerankReply encodes a reply's header, and reports whether it could. It leaves errors, names that need escapes,
// and numbers that are not finite to encoding/json.
func printRerankReply(rep reply[score]) (line []byte, ok bool) {
	ok = len(rep.Items) > 0 && rep.Error == nil
	appendNumber := func(number float64) {
		ok = ok && !math.IsNaN(number) && !math.IsInf(number, 0)
		line = strconv.AppendFloat(line, number, 'g', -1, 64)
	}
	line = append(make([]byte, 0, 128*len(rep.Items)), `{"items":[`...)
	var names []string
	for i, item := range rep.Items {
		if item.Value == nil {
			return nil, false
		}
		if i > 0 {
			line = append(line, ',')
		}
		line = append(line, `{"score":`...)
		appendNumber(*item.Value)
		names = slices.AppendSeq(names[:0], maps.Keys(item.Parts))
		slices.Sort(names)
		separator := `,"parts":{"`
		for _, name := range names {
			ok = ok && needsNoEscape(name)
			line = append(line, separator...)
			line = append(line, name...)
			line = append(line, `":`...)
			appendNumber(item.Parts[name])
			separator = `,"`
		}
		if len(names) > 0 {
			line = append(line, '}')
		}
		line = append(line, '}')
	}
	return append(line, "]}\n"...), ok
}

func needsNoEscape(name string) bool {
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}
