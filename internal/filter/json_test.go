package filter

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
)

func decode(t *testing.T, text string) (values map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &values); err != nil {
		t.Fatal(err)
	}
	return values
}

func TestFromJSON(t *testing.T) {
	metadata := `{"team": "ops", "year": 2020, "draft": false, "tags": ["a", "b"], "author": {"name": "Ana"}}`
	a := corpus.Attributes{Metadata: decode(t, metadata)}
	for want, filters := range map[bool][]string{
		true: {
			`{}`, `{"team": "ops", "year": 2020, "draft": false}`, `{"author": {"name": "ana"}}`,
			`{"team": ["dev", "ops"]}`, `{"tags": ["a", "b"]}`, `{"tags": {"$in": ["a", "c"]}}`,
			`{"team": {"$nin": ["dev", "hr"]}}`, `{"team": {"$in": "ops"}}`, `{"team": {"$eq": "ops", "$ne": "dev"}}`,
			`{"year": {"$gt": 2019, "$gte": 2020, "$lte": 2020, "$lt": 2021}}`,
			`{"$or": [{"team": "dev"}, {"$and": [{"year": 2020}, {"tags": "a"}]}]}`,
			`{"year": {"$or": [{"$lt": 2000}, 2020]}}`, `{"year": {"$lt": 9007199254740991}}`,
		},
		false: {
			`{"team": "ops", "year": 2021}`, `{"team": ["dev", "hr"]}`, `{"tags": ["a", "c"]}`,
			`{"team": {"$all": ["ops", "dev"]}}`, `{"team": {"$nin": ["dev", "ops"]}}`,
			`{"year": {"$gt": 2020}}`, `{"year": {"$lt": 2020}}`, `{"$and": [{"team": "ops"}, {"year": 1}]}`,
			`{"$or": [{"team": "dev"}, {"team": "ops", "year": 1}]}`, `{"$or": [{"team": "ops"}], "year": 1}`,
		},
	} {
		for _, text := range filters {
			conditions, err := FromJSON(decode(t, text))
			if err != nil || match(t, corpus.Filter{Conditions: conditions}, a) != want {
				t.Errorf("%s is read as %+v, %v", text, conditions, err)
			}
		}
	}
}

func TestMistakesInJSONHaveARemedy(t *testing.T) {
	list := func(n int) string { return "[" + strings.Repeat("1,", n-1) + "1]" }
	nested := func(open, end string, n int) string {
		return strings.Repeat(open, n) + `{"a": 1}` + strings.Repeat(end, n)
	}
	for _, c := range []struct{ text, want string }{
		{`{"team": null}`, "leave the key out"},
		{`{"team": {"$in": ["a", null]}}`, "null"},
		{`{"team": []}`, "at least one"},
		{`{"team": {"$nin": []}}`, "at least one"},
		{`{"$or": []}`, "at least one"},
		{`{"$or": [{}]}`, "empty object"},
		{`{"team": {}}`, "empty object"},
		{`{"$or": 1}`, "$or takes a list"},
		{`{"$and": ["a"]}`, "$and takes a list"},
		{`{"": 1}`, "empty key"},
		{`{"$gt": 1}`, "under a key"},
		{`{"team": {"$regex": "a"}}`, `unknown operator "$regex"`},
		{`{"year": {"$gt": [1]}}`, "one value"},
		{`{"id": 9007199254740993}`, "as a string"},
		{`{"id": {"$in": [-12345678901234567890]}}`, "as a string"},
		{`{"modified": "soon"}`, "not a date"},
		{`{"a": ` + list(101) + `}`, "limit is 100"},
		{`{"a": ` + list(60) + `, "b": ` + list(60) + `}`, "at most 100"},
		{nested(`{"a": `, `}`, 20), "nested"},
		{nested(`{"$or": [{"b": 1}, `, `]}`, 7), "nested"},
	} {
		_, err := FromJSON(decode(t, c.text))
		if !fault.Is(err, fault.InvalidArgument) || !strings.Contains(fault.Explain(err), c.want) {
			t.Errorf("%.60s gives %v, want %q", c.text, err, c.want)
		}
	}
}
