// Package ablation lets the benchmark turn off one part of the ranking at a time, to measure what it is worth.
package ablation

// Part is a part of the ranking, and the variable that sets its strength.
type Part struct {
	Name     string
	Variable *float64
	// Off is the value at which the part has no effect.
	Off float64
}

// TurnOff disables the part in the whole process, until restore is called. No search may run during either call.
func (p Part) TurnOff() (restore func()) {
	value := *p.Variable
	*p.Variable = p.Off
	return func() { *p.Variable = value }
}
