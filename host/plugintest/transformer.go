package plugintest

import (
	"context"
	"fmt"
	"reflect"

	"github.com/anole/anole/host/internal/transform"
	"github.com/anole/anole/sdk"
)

func runTransformer(ctx context.Context, s *subject, doc sdk.Document, out *Output) error {
	change, err := callOne(ctx, s, callTransform, doc)
	if err != nil {
		return err
	}
	out.Warnings = change.Warnings
	change.Warnings = nil
	out.Change = &Change{Change: change}
	for _, edit := range change.Edits {
		out.Change.Edits = append(out.Change.Edits, Edit{edit, doc.Text[edit.Start:edit.End]})
	}
	if !change.Drop {
		out.Documents = []Document{show(transform.Apply(doc, change))}
	}
	return nil
}

func (t *tester) transformer(ctx context.Context) {
	checks := suite[sdk.Document, sdk.Change]{call: callTransform, ifVarying: Failed,
		same:     func(a, b sdk.Change) bool { return reflect.DeepEqual(a, b) },
		ordinary: t.documents(ctx), odd: oddDocuments()}
	if !checks.run(ctx, t) {
		return
	}
	_, refused := checks.try(ctx, t.subject, checks.odd, false)
	t.record("accepts any text", Warning,
		"A document that it refuses is not stored. A picture comes with an empty text.", refused...)

	changed := 0
	var unsettled []string
	for _, in := range checks.ordinary {
		change, _ := callOne(ctx, t.subject, callTransform, in.value) // It has passed this already.
		once := transform.Apply(in.value, change)
		if change.Drop || len(change.Edits)+len(change.Replace)+len(change.Metadata) > 0 {
			changed++
		}
		if change.Drop {
			continue
		}
		again, err := callOne(ctx, t.subject, callTransform, once)
		switch {
		case err != nil:
			unsettled = append(unsettled, fmt.Sprintf("%s, once changed: %v", in.name, err))
		case again.Drop || transform.Apply(once, again).Text != once.Text:
			unsettled = append(unsettled, in.name+": a second pass changes the text again")
		}
	}
	t.record("leaves its own output alone", Warning,
		"It may have missed something. A stored document whose file is gone may also come to it again.", unsettled...)
	if len(t.samples) > 0 {
		t.record("changes a sample", Warning, "Add a sample that it is meant for, or the checks say little.",
			problemIf(changed == 0, "it changes nothing in any of them")...)
	}
}
