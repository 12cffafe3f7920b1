package coderank

import (
	"path"
	"regexp"

	"github.com/anole/anole/internal/corpus"
)

// Passage is a candidate for a reply, and what the rules make of it.
type Passage struct {
	corpus.Attributes
	Chunk *corpus.Chunk
	// Score is 0 for a passage that only a look-up has found. If it stays 0, the passage is no hit.
	Score float64
	// Text reads the passage, which most rules do not need of prose.
	Text func() string
	// Role is the metadata "role" of code. For prose it is what code would have at the same path.
	Role string

	// IsPinned is set for a definition that comes first, whatever a reranker would say.
	IsPinned bool
	// Shift is added to the log odds of Score when the passage competes for a place. It is never positive.
	Shift float64
	// Parts has, by the name of each rule that applied, what it added to the log odds.
	Parts map[string]float64

	role role
}

// A role is what a file is for.
type role string

// These are the roles. The first four are those that a loader gives to code.
const (
	source    role = "source"
	test      role = "test"
	example   role = "example"
	generated role = "generated"
	// documentation and changelog are the prose of a repository.
	documentation role = "documentation"
	changelog     role = "changelog"
	// note is all other prose, to which no rule applies.
	note role = "note"
)

// ContentType is that of source code.
const ContentType = "code"

// IsCode reports whether the passage is source code.
func (p *Passage) IsCode() bool { return p.ContentType == ContentType || len(p.Chunk.Defines) > 0 }

var (
	// HISTORY and NEWS need their capitals, because a history.md or a news.md may well be somebody's notes.
	changelogNames = regexp.MustCompile(`^((?i:change-?log|release[-_]?notes)|CHANGES|HISTORY|History|NEWS)([-_.]|$)`)
	readmeNames    = regexp.MustCompile(`(?i)^readme(\.|$)`)
	// A project writes CONTRIBUTING and UPGRADE-GUIDE in capitals.
	capitalNames       = regexp.MustCompile(`^[A-Z][A-Z_-]{3,}(\.|$)`)
	documentationPaths = regexp.MustCompile(`(?i)(^|/)(docs?|documentation|site|website|man)/`)
)

// roleOf tells what a passage's file is for. Outside a repository, only a readme and a changelog are about the code.
func roleOf(p *Passage, isRepository bool) role {
	given := role(p.Role)
	isAuxiliary := given == test || given == example || given == generated
	name := path.Base(p.Source)
	switch {
	case p.IsCode() && isAuxiliary:
		return given
	case p.IsCode():
		return source
	case changelogNames.MatchString(name):
		return changelog
	case readmeNames.MatchString(name):
		return documentation
	case !isRepository:
		return note
	case capitalNames.MatchString(name), documentationPaths.MatchString(p.Source):
		return documentation
	case isAuxiliary:
		return given
	}
	return note
}

// IsRepository reports whether a database with so many files of code among all its documents is a software project.
// The docs folder of somebody who also keeps a few scripts is not about those scripts.
func IsRepository(code, documents int) bool {
	return code >= minCodeFiles && float64(code) >= minCodeShare*float64(documents)
}
