package sdk

// Definition is a named symbol of source code, such as a function, a type or a constant.
//
// A document's definitions are in order of Start, and one that encloses others comes before them. Two ranges are
// nested or disjoint. Names that are declared together, as in "int a, b;", may have the same range and are siblings.
type Definition struct {
	// Name is the plain name: "Commit", and not "Tx.Commit".
	Name string `json:"name"`
	// Kind is the language's word for it in lower case, such as "function", "method", "class" or "constant".
	Kind string `json:"kind,omitempty"`
	// Scope has the enclosing names that the definitions around it do not give, outermost first:
	// the receiver of a Go method, or the qualifiers of "void db::Tx::Commit()".
	Scope []string `json:"scope,omitempty"`
	// Range is the whole definition, with its comments, decorators and attributes.
	Range
	// NameAt is the offset of the name, within Range.
	NameAt int `json:"name_at"`
	// Secondary marks a declaration of something that is defined elsewhere, such as a prototype in C or an
	// impl block in Rust.
	Secondary bool `json:"secondary,omitempty"`
}

// MaxPath is the most names that a definition's path may have: those of the definitions around it, with their
// scopes, and its own scope and name.
const MaxPath = 32

// Encloses reports whether other is a member of d, at any depth.
func (d *Definition) Encloses(other *Definition) bool {
	return d.Start <= other.Start && other.End <= d.End && d.Range != other.Range
}
