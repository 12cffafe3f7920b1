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

// mostProblems ends a check early: a plugin that loops costs a deadline for each input.
const mostProblems = 3

func atMost(problems []string) []string { return problems[:min(len(problems), mostProblems)] }

// input is something to send, and its name in a sentence.
type input[In any] struct {
	name  string
	value In
}

// suite holds the checks that are alike for every kind.
type suite[In, Out any] struct {
	call call[In, Out]
	// The plugin must accept the ordinary inputs. It may refuse the odd ones.
	ordinary, odd []input[In]
	// judge, if set, says what is wrong with a result that the host would accept.
	judge func(In, Out) string
	same  func(a, b Out) bool
	// ifUnsteady is the status of a plugin whose results vary.
	ifUnsteady string
}

// run reports whether the plugin handles ordinary input, so that more checks make sense.
func (u suite[In, Out]) run(ctx context.Context, e *exam) bool {
	first, problems := u.try(ctx, e.subject, u.ordinary, false)
	if len(u.ordinary) > 0 && !e.record("handles ordinary input", Failed, "anole plugin run shows one input's result and the whole log.", problems...) {
		return false
	}
	more, problems := u.try(ctx, e.subject, u.odd, true)
	if !e.record("survives odd input", Failed, "Return an error for what you cannot handle. Offsets count bytes, and must not split a character.", problems...) {
		return true
	}
	u.steady(ctx, e, slices.Concat(u.ordinary, u.odd), slices.Concat(first, more))
	if len(e.info.Settings) > 0 {
		e.record("works at the limits of its settings", Failed, "Narrow the setting's range, or return an invalid_settings error.", u.extremes(ctx, e)...)
	}
	return true
}

// try sends each input by itself.
func (u suite[In, Out]) try(ctx context.Context, s *subject, inputs []input[In], mayRefuse bool) (got []result[Out], problems []string) {
	for _, in := range inputs {
		out, err := u.call(ctx, s, []In{in.value})
		var problem string
		if refusal, ok := errors.AsType[*sdk.Error](err); ok && refusal.Code == sdk.Unsupported {
			out, err = []result[Out]{{refusal: err}}, nil
		}
		switch {
		case err != nil:
			problem = err.Error()
		case out[0].refusal != nil && !mayRefuse:
			problem = out[0].refusal.Error()
		case out[0].refusal == nil && u.judge != nil:
			problem = u.judge(in.value, out[0].value)
		}
		if got = append(got, out...); problem != "" {
			if problems = append(problems, in.name+": "+problem); len(problems) == mostProblems {
				break
			}
		}
	}
	return got, problems
}

// steady sends the inputs again, together and in the opposite order.
func (u suite[In, Out]) steady(ctx context.Context, e *exam, inputs []input[In], first []result[Out]) {
	slices.Reverse(inputs)
	slices.Reverse(first)
	batch := make([]In, len(inputs))
	for i, in := range inputs {
		batch[i] = in.value
	}
	const name = "gives the same results again, in a batch"
	second, err := u.call(ctx, e.subject, batch)
	if err != nil {
		e.record(name, Failed, "Return one result for each item, in order.", err.Error())
		return
	}
	var problems []string
	for i, b := range second {
		a := first[i]
		if differs := (a.refusal == nil) != (b.refusal == nil) || a.refusal == nil && !u.same(a.value, b.value); differs && len(problems) < mostProblems {
			problems = append(problems, inputs[i].name+": the result changed")
		}
	}
	e.record(name, u.ifUnsteady, "The host chooses the batches and reuses old results. Keep nothing between calls, and do not depend on a map's order.", problems...)
}

// extremes tries each setting's least and greatest value, and each of its choices.
func (u suite[In, Out]) extremes(ctx context.Context, e *exam) (problems []string) {
	inputs := slices.Concat(u.ordinary, u.odd)
	inputs = inputs[:min(len(inputs), 2)]
	for _, setting := range e.info.Settings {
		var values []any
		for _, v := range setting.Range {
			values = append(values, v)
		}
		for _, v := range setting.Choices {
			values = append(values, v)
		}
		if setting.Type == sdk.Boolean {
			values = append(values, true, false)
		}
		for _, value := range values {
			s, given := *e.subject, map[string]any{}
			maps.Copy(given, e.bench.Settings)
			given[setting.Name] = value
			var err error
			if s.plugin.Settings, err = supervisor.CheckSettings(e.info, given); err == nil {
				err = s.prepare(ctx, sdk.Load)
			}
			if err == nil {
				_, err = u.call(ctx, &s, []In{inputs[0].value})
			}
			var found []string
			if refusal, ok := errors.AsType[*sdk.Error](err); ok && (refusal.Code == sdk.InvalidSettings || refusal.Code == sdk.Unavailable) {
				continue
			} else if err != nil {
				found = []string{err.Error()}
			} else {
				_, found = u.try(ctx, &s, inputs, true)
			}
			if len(found) > 0 {
				problems = append(problems, fmt.Sprintf("with %s=%v, %s", setting.Name, value, found[0]))
			}
		}
	}
	return problems
}
