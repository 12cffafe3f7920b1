package backend

import (
	"maps"
	"path"
	"strings"
	"unicode/utf8"
)

// Counts are kept in step with every commit, so that reading them costs nothing.
// Their JSON names are part of the stored format.
type Counts struct {
	Documents int `json:"documents"`
	Chunks    int `json:"chunks"`
	// Embedded counts the chunks that have a vector.
	Embedded int `json:"embedded"`
	Pictures int `json:"pictures,omitempty"`
	// ContentTypes and Extensions count documents.
	ContentTypes map[string]int `json:"content_types,omitempty"`
	Extensions   map[string]int `json:"extensions,omitempty"`
	// Problems counts files by the code of their problem.
	Problems map[string]int `json:"problems,omitempty"`
	// Unreachable and Secrets count the files with [StatusUnreachable] and [StatusSecret].
	Unreachable int `json:"held,omitempty"`
	Secrets     int `json:"secrets,omitempty"`
	// Unread has the sources of up to [MaxUnread] files that could not be read, so that a search can go through their
	// names without reading every record.
	Unread map[string]bool `json:"unread,omitempty"`
}

// MaxUnread bounds [Counts.Unread], which is written with every commit.
const MaxUnread = 2000

// Clone returns counts that share no map.
func (c Counts) Clone() Counts {
	c.ContentTypes = maps.Clone(c.ContentTypes)
	c.Extensions = maps.Clone(c.Extensions)
	c.Problems = maps.Clone(c.Problems)
	c.Unread = maps.Clone(c.Unread)
	return c
}

// AddEntry adds a document to the counts if sign is 1, and takes it out if sign is -1.
func (c *Counts) AddEntry(e *Entry, sign int) {
	c.Documents += sign
	c.Chunks += sign * e.Chunks
	c.Embedded += sign * e.Embedded
	c.Pictures += sign * min(1, len(e.Picture))
	tally(&c.ContentTypes, e.ContentType, sign)
	tally(&c.Extensions, strings.ToLower(path.Ext(string(e.Source))), sign)
}

// AddFile does the same for a file's record, apart from its documents.
func (c *Counts) AddFile(f *File, sign int) {
	if f.Problem != nil {
		tally(&c.Problems, string(f.Problem.Code), sign)
	}
	if sign < 0 {
		delete(c.Unread, f.Source)
	} else if f.WhyUnread() != "" && utf8.ValidString(f.Source) && len(c.Unread) < MaxUnread {
		if c.Unread == nil {
			c.Unread = map[string]bool{}
		}
		c.Unread[f.Source] = true
	}
	switch f.Status {
	case StatusUnreachable:
		c.Unreachable += sign
	case StatusSecret:
		c.Secrets += sign
	}
}

// tally changes one count of a map, which it creates if needed. A count of zero is not stored.
func tally(counts *map[string]int, key string, change int) {
	if *counts == nil {
		*counts = map[string]int{}
	}
	key = strings.ToValidUTF8(key, "?")
	(*counts)[key] += change
	if (*counts)[key] == 0 {
		delete(*counts, key)
	}
}
