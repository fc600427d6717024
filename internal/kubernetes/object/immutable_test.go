package object

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestMarkReplacements(t *testing.T) {
	parse := func(text string) value.Value {
		v, err := value.ParseJSON([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
	const headless = `{"spec":{"clusterIP":"None"}}`
	accepted := UpdateTrial{Accepted: true}
	for name, tc := range map[string]struct {
		kind, before, after, live string
		trial                     UpdateTrial
		want                      bool
	}{
		"an ordinary field":   {"ConfigMap", `{"data":1}`, `{"data":2}`, `{}`, UpdateTrial{}, false},
		"a sealed field":      {"ConfigMap", `{"data":1}`, `{"data":2}`, `{"immutable":true}`, UpdateTrial{}, true},
		"the server's word":   {"ConfigMap", `{"a":1}`, `{"a":2}`, `{}`, UpdateTrial{Refused: quirks.Paths{value.Keys("a")}}, true},
		"an immutable field":  {"Secret", `{"type":"a"}`, `{"type":"b"}`, `{}`, UpdateTrial{}, true},
		"the server accepts":  {"Secret", `{"type":"a"}`, `{"type":"b"}`, `{}`, accepted, false},
		"a default is stated": {"Secret", `{}`, `{"type":"Opaque"}`, `{"type":"Opaque"}`, UpdateTrial{}, false},
		"a sticky value":      {"Service", headless, `{"spec":{}}`, headless, UpdateTrial{Accepted: true, Answer: parse(headless)}, true},
	} {
		before, after := parse(tc.before), parse(tc.after)
		changes := []provider.Change{{Change: value.Diff(before, after)[0]}}
		next := &resource.Resource{Quirks: quirks.Of("", tc.kind), Inputs: after.Fields()}
		MarkReplacements(changes, next, provider.Object{Inputs: before.Fields(), Outputs: parse(tc.live).Fields()}, tc.trial)
		if changes[0].Replace != tc.want {
			t.Errorf("%s: Replace is %v", name, changes[0].Replace)
		}
	}
}
