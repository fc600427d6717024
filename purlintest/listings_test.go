package purlintest_test

import (
	"fmt"
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/purlintest"
)

func randomIDs(n int) func(*purlin.Context) error {
	return func(ctx *purlin.Context) error {
		for i := range n {
			purlin.Must(purlin.NewRandomID(ctx, fmt.Sprint("id", i), nil))
		}
		return nil
	}
}

func TestOneResourceCostsTheSameInALargerStack(t *testing.T) {
	stack := purlintest.New(t, purlintest.Options{})
	allocations := func(n int) float64 {
		stack.Up(randomIDs(n))
		return testing.AllocsPerRun(20, func() { stack.Resource(fmt.Sprint("id", n-1)) })
	}
	if small, large := allocations(10), allocations(100); large > small+100 {
		t.Errorf("it takes %.0f allocations among 100, and %.0f among 10", large, small)
	}
}

func TestResourcesFollowEveryRun(t *testing.T) {
	t.Parallel()
	stack := purlintest.New(t, purlintest.Options{})
	want := func(n int) {
		t.Helper()
		if got := len(stack.Resources("*")); got != n {
			t.Fatalf("there are %d resources, want %d", got, n)
		}
	}
	want(0)
	stack.Sibling("test").Up(randomIDs(2))
	want(2)
	stack.Destroy()
	want(0)
	direct := stack.Auto(randomIDs(3))
	want(0)
	if _, err := direct.Up(t.Context(), auto.Options{}); err != nil {
		t.Fatal(err)
	}
	want(3)
}
