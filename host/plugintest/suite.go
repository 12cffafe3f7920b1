package plugintest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/anole/anole/host/internal/supervisor"
	"github.com/anole/anole/sdk"
)

// maxProblems ends a check early, because a plugin that loops costs a whole timeout for each input.
const maxProblems = 3

func firstFew(problems []string) []string { return problems[:min(len(problems), maxProblems)] }

// An input is something to send, with a name for it in the report.
type input[In any] struct {
	name  string
	value In
}

// A suite holds the checks that are alike for every kind of plugin.
type suite[In, Out any] struct {
	call call[In, Out]
	// The plugin must accept the ordinary inputs. It may refuse the odd ones.
	ordinary, odd []input[In]
	// judge, if set, says what is wrong with a result that the host would accept.
	judge func(In, Out) string
	// same reports whether two results count as equal.
	same func(a, b Out) bool
	// ifVarying is the status for a plugin that gives different results for the same input.
	ifVarying string
}

// run records the common checks. It reports whether the plugin handles ordinary input, so that more checks make sense.
func (c suite[In, Out]) run(ctx context.Context, t *tester) bool {
	ordinaryResults, problems := c.try(ctx, t.subject, c.ordinary, false)
	if len(c.ordinary) > 0 {
		t.record("handles ordinary input", Failed,
			"anole plugin run shows one input's result and the whole log.", problems...)
	}
	if len(problems) > 0 {
		return false
	}

	oddResults, problems := c.try(ctx, t.subject, c.odd, true)
	t.record("survives odd input", Failed,
		"Return an error for what you cannot handle. Offsets count bytes, and must not split a character.", problems...)
	if len(problems) > 0 {
		return true
	}

	c.checkRepeatable(ctx, t, slices.Concat(c.ordinary, c.odd), slices.Concat(ordinaryResults, oddResults))
	if len(t.info.Settings) > 0 {
		t.record("works at the limits of its settings", Failed,
			"Narrow the setting's range, or return an invalid_settings error.", c.tryExtremes(ctx, t)...)
	}
	return true
}

// try sends each input by itself, and returns the results and the first few problems.
func (c suite[In, Out]) try(
	ctx context.Context, s *subject, inputs []input[In], mayRefuse bool,
) (got []result[Out], problems []string) {
	for _, in := range inputs {
		out, err := c.call(ctx, s, []In{in.value})
		if hasCode(err, sdk.Unsupported) {
			// A plugin may refuse the whole call, which is then its refusal of the only item.
			out = []result[Out]{{refusal: err}}
			err = nil
		}
		got = append(got, out...)

		var problem string
		switch {
		case err != nil:
			problem = err.Error()
		case out[0].refusal != nil && !mayRefuse:
			problem = out[0].refusal.Error()
		case out[0].refusal == nil && c.judge != nil:
			problem = c.judge(in.value, out[0].value)
		}
		if problem != "" {
			problems = append(problems, in.name+": "+problem)
		}
		if len(problems) == maxProblems {
			break
		}
	}
	return got, problems
}

// checkRepeatable sends the inputs again, in one batch and in the opposite order, and expects the first results.
func (c suite[In, Out]) checkRepeatable(ctx context.Context, t *tester, inputs []input[In], first []result[Out]) {
	const name = "gives the same results again, in a batch"
	slices.Reverse(inputs)
	slices.Reverse(first)
	batch := make([]In, len(inputs))
	for i, in := range inputs {
		batch[i] = in.value
	}
	second, err := c.call(ctx, t.subject, batch)
	if err != nil {
		t.record(name, Failed, "Return one result for each item, in order.", err.Error())
		return
	}

	var problems []string
	for i := range second {
		if !c.sameOutcome(first[i], second[i]) {
			problems = append(problems, inputs[i].name+": the result changed")
		}
	}
	const advice = "The host chooses the batches and reuses old results. " +
		"Keep nothing between calls, and do not depend on a map's order."
	t.record(name, c.ifVarying, advice, firstFew(problems)...)
}

// sameOutcome reports whether two results are both refusals, or have the same value.
func (c suite[In, Out]) sameOutcome(a, b result[Out]) bool {
	if a.refusal != nil || b.refusal != nil {
		return a.refusal != nil && b.refusal != nil
	}
	return c.same(a.value, b.value)
}

// tryExtremes tries each setting at its extremes, one at a time.
func (c suite[In, Out]) tryExtremes(ctx context.Context, t *tester) (problems []string) {
	for _, setting := range t.info.Settings {
		for _, value := range extremesOf(setting) {
			given := map[string]any{}
			maps.Copy(given, t.harness.Settings)
			given[setting.Name] = value
			found := c.tryWith(ctx, *t.subject, given)
			if len(found) > 0 {
				problems = append(problems, fmt.Sprintf("with %s=%v, %s", setting.Name, value, found[0]))
			}
		}
	}
	return problems
}

// extremesOf returns a setting's least and greatest value, or each of its choices.
func extremesOf(setting sdk.Setting) (values []any) {
	for _, bound := range setting.Range {
		values = append(values, bound)
	}
	for _, choice := range setting.Choices {
		values = append(values, choice)
	}
	if setting.Type == sdk.Boolean {
		values = append(values, true, false)
	}
	return values
}

// tryWith sends the first two inputs to a copy of a subject that has other settings. It is no problem if the plugin
// refuses those settings, or is not available under them.
func (c suite[In, Out]) tryWith(ctx context.Context, s subject, given map[string]any) (problems []string) {
	inputs := slices.Concat(c.ordinary, c.odd)
	inputs = inputs[:min(len(inputs), 2)]

	var err error
	s.plugin.Settings, err = supervisor.CheckSettings(s.info, given)
	if err == nil {
		err = s.prepare(ctx, sdk.Load)
	}
	if err == nil {
		_, err = c.call(ctx, &s, []In{inputs[0].value})
	}
	if hasCode(err, sdk.InvalidSettings, sdk.Unavailable) {
		return nil
	}
	if err != nil {
		return []string{err.Error()}
	}
	_, problems = c.try(ctx, &s, inputs, true)
	return problems
}

// hasCode reports whether an error is a plugin's, with one of the codes.
func hasCode(err error, codes ...sdk.Code) bool {
	refusal, ok := errors.AsType[*sdk.Error](err)
	return ok && slices.Contains(codes, refusal.Code)
}
