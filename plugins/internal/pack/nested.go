package pack

import "time"

// Nested calls use with an archive that was a part of this one, and returns its failure. What it unpacks counts
// towards this archive's limit.
func (a *Archive) Nested(data []byte, use func(*Archive)) error {
	inner, err := Open(data, "")
	if err != nil {
		return err
	}
	inner.unpacked = a.unpacked
	use(inner)
	a.unpacked = inner.unpacked
	return inner.Err
}

// Packed returns the time that the archive gives a part, or zero if there is no such part.
func (a *Archive) Packed(name string) time.Time {
	f := a.parts[key(name)]
	if f == nil {
		return time.Time{}
	}
	return f.Modified
}
