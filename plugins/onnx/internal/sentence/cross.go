package sentence

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/anole/anole/plugins/onnx/internal/cores"
	"github.com/anole/anole/plugins/onnx/internal/tokenizer"
)

// CrossEncoder is a loaded model that reads a query and a passage together. It
// is safe for concurrent use.
type CrossEncoder struct {
	window int
	network
}

// OpenCrossEncoder loads a model and tries it. ONNX Runtime must have been started if it is the engine.
func OpenCrossEncoder(spec Spec) (*CrossEncoder, error) {
	c := &CrossEncoder{window: spec.Window}
	if err := c.open(spec, Ranking, c.selfTest); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *CrossEncoder) selfTest() error {
	if c.room() < minRoom {
		return fmt.Errorf("its window of %d tokens leaves no room for text", c.window)
	}
	_, err := c.logit(c.pair(nil, nil))
	return err
}

// Logits returns the model's raw score for each passage, using all of a lane's cores.
func (c *CrossEncoder) Logits(lane *cores.Lane, query string, passages []string) ([]float64, error) {
	queryTokens := c.tokenizer.Tokens(query)
	order := make([]int, len(passages))
	for i := range order {
		order[i] = i
	}
	// The longest passages go first, so that no core is left with a long one while the others idle.
	slices.SortFunc(order, func(a, b int) int { return len(passages[b]) - len(passages[a]) })

	logits := make([]float64, len(passages))
	errs := make([]error, len(passages))
	lane.Each(len(order), func(turn int) {
		i := order[turn]
		logits[i], errs[i] = c.logit(c.pair(queryTokens, c.tokenizer.Tokens(passages[i])))
	})
	return logits, cmp.Or(errs...)
}

// room is how many tokens the two texts have between them.
func (c *CrossEncoder) room() int { return c.window - EndTokens - c.tokenizer.Frame().Separators }

func (c *CrossEncoder) pair(query, passage []tokenizer.Token) sequence {
	q, p := truncatePair(len(query), len(passage), c.room())
	frame := c.tokenizer.Frame()
	s := sequence{ids: make([]int64, 0, q+p+EndTokens+frame.Separators)}
	s.addID(frame.First)
	s.add(query[:q])
	for range frame.Separators {
		s.addID(frame.Last)
	}
	s.add(passage[:p])
	s.addID(frame.Last)
	if frame.Typed {
		s.second = p + 1
	}
	return s
}

// truncatePair returns how many tokens of two texts are read. As in Hugging Face's "longest_first" truncation, the
// longer text is cut until both fit, or until each has half of the room.
func truncatePair(a, b, room int) (int, int) {
	if a > b {
		b, a = truncatePair(b, a, room)
		return a, b
	}
	a = min(a, room/2)
	return a, min(b, room-a)
}

func (c *CrossEncoder) logit(s sequence) (float64, error) {
	var scores []float32
	err := c.run(s, func(out output) { scores = slices.Clone(out.values) })
	if err != nil {
		return 0, err
	}
	if len(scores) != 1 {
		return 0, errScoreCount(len(scores))
	}
	logit := float64(scores[0])
	if math.IsNaN(logit) || math.IsInf(logit, 0) {
		return 0, fmt.Errorf("the model gave the score %v", logit)
	}
	return logit, nil
}

func errScoreCount(count int) error {
	return fmt.Errorf("it gives %d scores for a pair of texts, and a cross-encoder gives one", count)
}
