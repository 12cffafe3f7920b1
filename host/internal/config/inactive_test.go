package config

import (
	"encoding/json"
	"reflect"
	"testing"
)

// after applies changes one after another, through the stored form.
func after(t *testing.T, steps ...Changes) Config {
	t.Helper()
	c := Default()
	for _, changes := range steps {
		next, err := c.Apply(changes)
		if err != nil {
			t.Fatal(err)
		}
		stored, err := json.Marshal(next)
		if err != nil {
			t.Fatal(err)
		}
		if c, err = Decode(stored); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func expect(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

var (
	chooseA = Changes{"reranker.plugin": "a", "reranker.weight": "1", "reranker.timeout": "2s"}
	chooseB = Changes{"reranker.plugin": "b", "reranker.weight": "2"}
)

func TestEachRerankerKeepsItsSettings(t *testing.T) {
	c := after(t, chooseA, chooseB, Changes{"reranker.plugin": NoReranker}, Changes{"reranker.plugin": "a"})
	expect(t, c.Reranker, Stage{"plugin": "a", "enabled": true, "weight": "1", "timeout": "2s"})
	expect(t, c.Rerankers, []Stage{{"plugin": "b", "weight": "2"}})
	named, _ := c.RerankerNamed("b")
	expect(t, named, Stage{"plugin": "b", "weight": "2", "timeout": "2s"})
}

func TestGivenSettingsComeBeforeKeptOnes(t *testing.T) {
	c := after(t, chooseA, chooseB, Changes{"reranker.plugin": "a", "reranker.weight": "3", "reranker.timeout": ""})
	expect(t, c.Reranker, Stage{"plugin": "a", "enabled": true, "weight": "3"})
}

func TestARerankerIsSetByNameWhetherChosenOrNot(t *testing.T) {
	c := after(t, chooseA, Changes{"rerankers.a.timeout": "", "rerankers.b.weight": "4"})
	expect(t, c.Reranker, Stage{"plugin": "a", "enabled": true, "weight": "1"})
	expect(t, c.Rerankers, []Stage{{"plugin": "b", "weight": "4"}})
}

func TestEachExpanderKeepsItsSettings(t *testing.T) {
	c := after(t, Changes{"expander.plugin": "a", "expander.terms": "x"}, Changes{"expander.plugin": NoExpander},
		Changes{"expander.plugin": "a"})
	expect(t, c.Expander, Stage{"plugin": "a", "terms": "x"})
	expect(t, len(c.Expanders), 0)
}

func TestKeptSettingsAreShownAndReadBack(t *testing.T) {
	c := after(t, chooseA, chooseB)
	again := after(t, Flatten(c.Table()))
	expect(t, again.Table(), c.Table())
}

func TestNamingAPluginChangesNoneOfItsSettings(t *testing.T) {
	stage := Stage{"plugin": "a", "url": "x"}
	chosen := Choice{Kind: "reranker", Section: "reranker", Stage: stage}
	listed := Choice{Kind: "transformer", Section: "transformers.a", Stage: stage}
	expect(t, chosen.ChangedBy(Changes{"reranker.plugin": "a"}, "url"), false)
	expect(t, chosen.ChangedBy(Changes{"rerankers.b.url": "x"}, "url"), false)
	expect(t, chosen.ChangedBy(Changes{"rerankers.a.url": "x"}, "url"), true)
	expect(t, listed.ChangedBy(Changes{"transformers": "a"}, "url"), false)
	expect(t, listed.ChangedBy(Changes{"transformers": []any{map[string]any(stage)}}, "url"), true)
}
