package survey

import (
	"maps"
	"slices"
	"testing"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/state"
)

func TestFilter(t *testing.T) {
	seen := registry.Seen{Token: "google-native:compute/v1:GlobalAddress", Name: "web/1", Labels: map[string]string{"team": "a"}}
	for want, filters := range map[bool][]Filter{
		true: {
			{}, {Types: []string{"storage", "compute"}}, {Types: []string{"globaladdress"}}, {Types: []string{"compute:*Address"}},
			{Types: []string{"google-native:compute/beta:GlobalAddress"}}, {Names: []string{"w*"}}, {Labels: []string{"team", "team=a"}},
		},
		false: {
			{Types: []string{"compute:Address"}}, {Names: []string{"web"}}, {Labels: []string{"team=b"}}, {Labels: []string{"team=a", "env"}},
			{Types: []string{"compute"}, Names: []string{"db"}},
		},
	} {
		for _, filter := range filters {
			if err := filter.Check(); err != nil || filter.Matches(seen) != want {
				t.Errorf("%+v: want %v, and got the error %v", filter, want, err)
			}
		}
	}
	for _, filter := range []Filter{{Types: []string{""}}, {Names: []string{"["}}, {Labels: []string{"=a"}}} {
		if filter.Check() == nil {
			t.Errorf("%+v is accepted", filter)
		}
	}
}

func TestSortByOwner(t *testing.T) {
	record := func(identity string) *state.Record {
		return &state.Record{Kind: goal.Managed, Object: provider.Object{Identity: identity}}
	}
	stored := state.NewSnapshot()
	stored.Records[1], stored.Records[2], stored.Records[3] = record("stored"), record("policy"), record("gone")
	stored.Records[3].Gone = true
	stored.Intents[4] = &state.Intent{Op: state.Create, Goal: record("being made")}
	stored.Intents[5] = &state.Intent{Op: state.Create, RequestID: "r1", Goal: record("")}
	owners := Owners{}
	owners.Add("prod", stored)

	result := Sort(registry.Surveyed{Objects: []registry.Seen{
		{ID: "a", Identity: "stored", LeftOut: "a default"}, {ID: "b", Identity: "grant", Aliases: []string{"policy"}},
		{ID: "c", Identity: "being made"}, {ID: "d", Identity: "gone"}, {ID: "e", Identity: "default", LeftOut: "a default"},
		{ID: "f", Identity: "named by the server", Aliases: []string{registry.MadeBy("r1")}},
	}}, Filter{}, owners)
	var got []string
	for _, managed := range result.Managed {
		got = append(got, managed.ID+" in "+managed.Owner.Stack)
	}
	for _, seen := range slices.Concat(result.Unmanaged, result.LeftOut) {
		got = append(got, seen.ID+" "+seen.LeftOut)
	}
	if want := []string{"a in prod", "b in prod", "c in prod", "f in prod", "d ", "e a default"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEstate(t *testing.T) {
	seen := func(id string) registry.Seen { return registry.Seen{Token: "toy:desk:Note", ID: id, Identity: id} }
	child, risky := seen("child"), seen("risky")
	child.Parent, risky.Withheld = "parent", "it is risky"
	estate := Result{
		Unmanaged: []registry.Seen{child, seen("parent"), risky},
		Managed:   []Managed{{seen("ours"), Owner{Project: "shop", Stack: "dev"}}, {seen("theirs"), Owner{Project: "bank", Stack: "dev"}}},
		Refusals:  []registry.Refusal{{API: "desk", Reason: "it is locked"}},
	}.Estate("the desk", "shop", "dev")
	if len(estate.Objects) != 2 || !slices.Equal(estate.Objects[0].DependsOn, []string{"desk:Note::parent"}) {
		t.Errorf("it offers %+v", estate.Objects)
	}
	harmless := map[string]bool{}
	for _, left := range estate.LeftOut {
		harmless[left.Address] = left.Harmless
	}
	if want := map[string]bool{"desk:Note::risky": true, "desk:Note::theirs": true, "desk": false}; !maps.Equal(harmless, want) {
		t.Errorf("it leaves out %v, want %v", harmless, want)
	}
}
