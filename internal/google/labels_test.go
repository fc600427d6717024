package google_test

import (
	"context"
	"testing"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/google/googletest"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// untracked is the tracker of a mutation that nobody will recover.
type untracked struct{}

func (untracked) Save(context.Context, value.Object) error { return nil }
func (untracked) Note(value.Object)                        {}
func (untracked) Status(string)                            {}

func TestDefaultLabelsOfExistingObjects(t *testing.T) {
	cloud := googletest.Emulator(t, emulator.Options{})
	options := googletest.Options(t, cloud, nil)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	open := func(labels string, adopting bool) provider.Provider {
		settings := value.Object{"project": value.String("p"), "region": value.String("us-east1"), "defaultLabels": value.String(labels)}
		p, err := google.New(options)(t.Context(), provider.Config{Settings: settings, Adopting: adopting, Run: provider.NewRun(4)})
		must(err)
		return p
	}
	changes := func(p provider.Provider, u urn.URN, inputs value.Object, old *provider.Object) []provider.Change {
		t.Helper()
		checked, err := p.Check(t.Context(), provider.CheckRequest{URN: u, Inputs: inputs, Old: old})
		must(err)
		plan, err := p.Plan(t.Context(), provider.PlanRequest{URN: u, Old: old, New: &checked.Object, Effort: provider.ChangesOnly})
		must(err)
		return plan.Changes
	}
	for token, tc := range map[string]struct {
		inputs  string
		changes int
	}{
		"storage/v1:Bucket":         {`{"name": "logs"}`, 1},
		"transcoder/v1:JobTemplate": {`{"location": "us-east1"}`, 0},
	} {
		u := urn.New("dev", "p", "", "google-native:"+token, "a")
		inputs, err := value.ParseJSON([]byte(tc.inputs))
		must(err)
		first := open(`{"env": "dev"}`, false)
		checked, err := first.Check(t.Context(), provider.CheckRequest{URN: u, Inputs: inputs.Fields(), Suffix: "1234567"})
		must(err)
		made, err := first.Create(t.Context(), provider.Mutation{URN: u, New: &checked.Object, Tracker: untracked{}})
		must(err)
		if made.Outputs.Get("labels", "env").Text() != "dev" {
			t.Errorf("%s was made with %s", token, made.Outputs["labels"])
		}
		for _, labels := range []string{`{"env": "prod"}`, `{"env": "dev", "a": "b"}`, ""} {
			if got := changes(open(labels, false), u, inputs.Fields(), &made); len(got) != tc.changes || len(got) > 0 && got[0].Replace {
				t.Errorf("%s with %s: got %v", token, labels, got)
			}
		}
		found, err := first.Lookup(t.Context(), provider.LookupRequest{URN: u, ID: made.ID})
		must(err)
		stated := first.(provider.Labeler).WithoutDefaultLabels(u.Type(), found.Inputs)
		if got := changes(first, u, stated, found); len(got) > 0 || !stated["labels"].IsNull() {
			t.Errorf("%s was imported with %s, and the changes %v", token, stated["labels"], got)
		}
		if got := changes(open(`{"env": "dev", "a": "b"}`, true), u, stated, found); len(got) > 0 {
			t.Errorf("adopting %s has the changes %v", token, got)
		}
	}
}
