package catalog

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Page is an entry of an index. Its JSON names are those of its document's metadata.
type Page struct {
	ID          string   `json:"id"`
	Site        string   `json:"site"`
	URL         string   `json:"url"`
	Filename    string   `json:"filename"`
	Title       string   `json:"title"`
	Description string   `json:"description"`
	Category    *string  `json:"category"`
	Language    *string  `json:"language"`
	Tags        []string `json:"tags"`
	Hide        int      `json:"hide"`
	Notable     any      `json:"notable"`
	Grade       any      `json:"grade"`
	// Source is the source of the page's document.
	Source string `json:"source,omitempty"`
}

// Metadata returns the metadata of the page's document. It overrides front matter, so an empty title or description is
// left out.
func (p *Page) Metadata() (metadata map[string]any) {
	data, _ := json.Marshal(p) // Every value came from JSON, so neither step can fail.
	_ = json.Unmarshal(data, &metadata)
	delete(metadata, "id")
	for _, key := range []string{"title", "description"} {
		if metadata[key] == "" {
			delete(metadata, key)
		}
	}
	return metadata
}

// PageOf is the inverse of [Page.Metadata].
func PageOf(site string, fields map[string]any) Page {
	optional := func(key string) *string {
		value := text(fields[key])
		if value != "" {
			return &value
		}
		return nil
	}
	p := Page{
		ID:          site + ":" + text(fields["url"]),
		Site:        site,
		URL:         text(fields["url"]),
		Filename:    strings.TrimSuffix(text(fields["filename"]), ".md"),
		Title:       text(fields["title"]),
		Description: text(fields["description"]),
		Category:    optional("category"),
		Language:    optional("language"),
		Tags:        cleanTags(fields["tags"], text(fields["category"])),
		Hide:        hideOf(fields["hide"]),
		Notable:     fields["notable"],
		Grade:       fields["grade"],
	}
	if p.Filename == "" && p.URL != "" {
		p.Filename = path.Base(p.URL)
	}
	return p
}

// Summary is the text of a page whose body is not read.
func Summary(metadata map[string]any) string {
	p := PageOf("", metadata)
	return strings.TrimSpace(cmp.Or(p.Title, p.Filename) + "\n\n" + p.Description)
}

func text(value any) string {
	switch v := value.(type) {
	case string:
		return strings.TrimSpace(v)
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return ""
}

// hideOf errs on the side of hiding: a value that it cannot read hides the page most.
func hideOf(value any) int {
	if value == nil || value == false || value == "" {
		return Public
	}
	n, err := strconv.Atoi(text(value))
	if err == nil && n >= 0 {
		return n
	}
	return Protected + 1
}

// cleanTags drops stray brackets, repeats, and the category that generators add as [name].
func cleanTags(value any, category string) []string {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	tags := []string{}
	for _, item := range list {
		for raw := range strings.SplitSeq(text(item), ",") {
			tag := strings.Trim(raw, "[] \t\"'")
			isMarker := strings.EqualFold(strings.TrimSpace(raw), "["+category+"]") || tag == "null" || tag == "."
			isRepeat := slices.ContainsFunc(tags, func(t string) bool { return strings.EqualFold(t, tag) })
			if tag != "" && !isMarker && !isRepeat {
				tags = append(tags, tag)
			}
		}
	}
	return tags
}
