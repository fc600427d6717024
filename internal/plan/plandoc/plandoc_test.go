package plandoc

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

func sample() Document {
	secret := value.String("hunter2").Secret()
	p := &plan.Plan{
		Warnings: []string{"a warning"}, StoredOutputs: value.Object{"kept": value.Int(1), "token": secret},
		OutputChanges: []value.Change{{Path: value.Keys("url"), New: value.Unknown()}, {Path: value.Keys("token"), Old: secret}},
	}
	add := func(name string, action plan.Action, inputs value.Object, before *provider.Object) *plan.Step {
		u := urn.New("prod", "shop", "", "google-native:storage/v1:Bucket", name)
		step := &plan.Step{Goal: goal.Goal{URN: u, Kind: goal.Managed, Source: "main.go:1"}, Action: action}
		p.Steps, p.Subjects = append(p.Steps, step), append(p.Subjects, plan.Subject{Step: step, Inputs: inputs.Value(), Before: before})
		return step
	}
	us := value.Object{"location": value.String("US"), "labels": value.Object{"hunter2": value.Bool(true)}.Value().Secret()}
	stored := &provider.Object{ID: "b/old", Inputs: us, Outputs: value.Object{"key": secret}}

	kept := add("kept", plan.Same, us, stored)
	made := add("made", plan.Create, value.Object{"cors": value.List(value.Unknown(), secret, value.Unknown().Secret())}, nil)
	made.SecretOutputs, made.Predicted = []string{"name"}, value.Object{"name": value.String("hunter2")}
	p.Subjects[1].Dependencies, p.Subjects[1].Protect = []urn.URN{kept.URN}, true
	moved := add("moved", plan.Replace, value.Object{"location": value.String("EU")}, stored)
	moved.Changes = []plan.Change{{Change: provider.Change{Change: value.Change{Path: value.Keys("location")}, Replace: true}}}
	add("gone", plan.Delete, us, stored).DataLoss = "it holds objects"

	p.Review = plan.Review{Rules: []string{"eu"}, Findings: []plan.Finding{
		{Rule: "eu", URN: kept.URN, Verdict: plan.Violation, Message: "data stays in the EU", RuleSource: "policies/a.yaml:2"},
	}}
	return Of("shop", "prod", plan.Up, p, &diag.Error{Resource: kept.URN, Cause: errors.New("policy eu is violated"), Next: "move it"})
}

// The fixture is never rewritten: a document may gain fields, and nothing else may change.
func TestFormat1IsKept(t *testing.T) {
	text, err := json.MarshalIndent(sample(), "", "  ")
	fixture, readErr := os.ReadFile("testdata/format1/plan.json")
	got, gotErr := value.ParseJSON(text)
	want, wantErr := value.ParseJSON(fixture)
	if err := errors.Join(err, readErr, gotErr, wantErr); err != nil {
		t.Fatal(err)
	}
	for _, change := range value.Diff(want, got) {
		if !change.Old.IsNull() {
			t.Errorf("%s was %s, and is now %s", change.Path, change.Old, change.New)
		}
	}
	if strings.Contains(string(text), "hunter2") {
		t.Errorf("a secret shows:\n%s", text)
	}
}
