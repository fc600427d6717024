package plan

import (
	"slices"
	"strconv"
	"testing"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// linked finishes a plan of creates, in which each refers to the one that need names.
func linked(t *testing.T, count int, need func(i int) int) []*Step {
	p := &Plan{Mode: Up}
	for i := range count {
		name := strconv.Itoa(i)
		p.Steps = append(p.Steps, &Step{Action: Create, Goal: goal.Goal{URN: urn.New("dev", "p", "", "a:b:C", name), Kind: goal.Managed},
			Object: provider.Object{Identity: name, Needs: []provider.Need{{Identity: strconv.Itoa(need(i))}}}})
	}
	if err := Finish(p, state.NewSnapshot(), NewHints()); err != nil {
		t.Fatal(err)
	}
	return p.Steps
}

func TestNeedsAreLinkedShortOfACycle(t *testing.T) {
	needs := []int{1, 2, 0, 0, 4, 3} // a ring, a chain into it, and one that needs itself
	for i, step := range linked(t, len(needs), func(i int) int { return needs[i] }) {
		want := []urn.URN{urn.New("dev", "p", "", "a:b:C", strconv.Itoa(needs[i]))}
		if i == 2 || i == 4 {
			want = nil
		}
		if !slices.Equal(step.Implied, want) {
			t.Errorf("step %d waits for %v, want %v", i, step.Implied, want)
		}
	}
}

func TestLinkingAChainOfNeedsIsLinear(t *testing.T) {
	cost := func(count int) float64 {
		return testing.AllocsPerRun(1, func() { linked(t, count, func(i int) int { return i - 1 }) })
	}
	if small, large := cost(200), cost(2000); large > 12*small {
		t.Errorf("%v allocations for 200 steps, and %v for 2,000", small, large)
	}
}
