package plan_test

import (
	"fmt"
	"testing"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

func TestNamingManyResourcesGrowsInStepWithThem(t *testing.T) {
	allocations := func(n int) float64 {
		p, snapshot := &plan.Plan{Mode: plan.Up}, &state.Snapshot{}
		var names []string
		for i := range n {
			step := &plan.Step{Action: plan.Replace, DataLoss: "its rows"}
			step.URN, step.Kind = urn.New("dev", "shop", "", "test:db/v1:Table", fmt.Sprint("table", i)), goal.Managed
			p.Steps = append(p.Steps, step)
			if i%2 == 0 {
				names = append(names, step.URN.Name())
			}
		}
		plan.PrepareConsent(p, snapshot)
		return testing.AllocsPerRun(1, func() {
			p.Selection = plan.Selection{Targets: names, Replaces: names}.Indexed()
			if err := p.Selection.Check(snapshot, p.Steps); err != nil {
				t.Fatal(err)
			}
			if err := plan.CheckReplaces(p); err != nil {
				t.Fatal(err)
			}
			if unused := p.ConsentToAll(append(names, "other")); len(unused) != 1 || unused[0] != "other" {
				t.Fatalf("these gave no consent: %v", unused)
			}
			for i, step := range p.Steps {
				p.Selection.Select(step, nil, false)
				if named := i%2 == 0; step.Skipped == named || step.Requested != named || step.Consented != named {
					t.Fatalf("step %d is %+v", i, step)
				}
			}
		})
	}
	if small, large := allocations(100), allocations(1000); large > 12*small {
		t.Errorf("ten times the names take %.0f allocations after %.0f", large, small)
	}
}
