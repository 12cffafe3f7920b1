package corpus

import "slices"

// Definition is a symbol of source code. Its JSON names are part of the stored format.
type Definition struct {
	// Name is the plain name, such as "Commit".
	Name string `json:"n"`
	// Scope has all the enclosing names, outermost first, such as "db" and "Tx".
	Scope []string `json:"s,omitempty"`
	// Kind is the loader's word for it, such as "method".
	Kind string `json:"k,omitempty"`
	// Secondary marks a declaration of something that is defined elsewhere, such as a prototype or an impl block.
	Secondary bool `json:"x,omitempty"`
	// Line is that of the name. Lines are the first and last of the whole definition, which may reach
	// beyond the chunk. Both are zero if the format has no lines.
	Line  int    `json:"l,omitempty"`
	Lines [2]int `json:"r,omitzero"`
	// Depth counts the definitions around it in the file.
	Depth int `json:"d,omitempty"`
}

// Path returns the enclosing names and the definition's own.
func (d *Definition) Path() []string {
	return append(slices.Clip(d.Scope), d.Name)
}
