// Package peak keeps a core's int8 multipliers busy and does nothing else, to measure the most that they can do.
package peak

import "github.com/anole/anole/internal/simd"

// perTurn is how many independent instructions a loop has. That is enough to hide their latency.
const perTurn = 12

// loop repeats an instruction that multiplies and adds a number of pairs of bytes.
type loop struct {
	run   func(turns int)
	pairs int
}

// Run does some milliseconds of work with the processor's best instruction, and returns how many multiply-adds that
// was. It returns zero for a processor that has none.
func Run() float64 {
	const turns = 2_000_000
	for _, level := range simd.Levels() {
		if l, ok := loops[level]; ok {
			l.run(turns)
			return turns * perTurn * float64(l.pairs)
		}
	}
	return 0
}
