package repair

import (
	"fmt"
	"testing"

	"github.com/purlin-iac/purlin/internal/plan/transfer"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/storetest"
)

func TestChoosingWhatToTransfer(t *testing.T) {
	s := sample()
	s.Departed = []state.Departure{{URN: storetest.Record(9).URN, To: "shop/data"}}
	if keys, err := ToTransfer(s, []string{"r9", "r3"}, "shop/data"); err != nil || fmt.Sprint(keys) != "[3]" {
		t.Errorf("with one that has gone there: got %v, %v", keys, err)
	}
	for _, pattern := range []string{"r9", "r2"} { // gone to another stack, and ambiguous
		if keys, err := ToTransfer(s, []string{pattern}, "shop/web"); err == nil {
			t.Errorf("%s picks %v", pattern, keys)
		}
	}
	s.Records[2].Parent = 4
	if keys, err := ToTransfer(s, []string{"r2"}, "shop/web"); err != nil || fmt.Sprint(keys) != "[4]" {
		t.Errorf("with a child of the same name: got %v, %v", keys, err)
	}
}

// Allocations stand in for time. Each resource is named by itself, and depends on the one before.
func TestATransferGrowsInStep(t *testing.T) {
	cost := func(count state.Key) float64 {
		source, target := storetest.Snapshot(storetest.First()), storetest.Snapshot(storetest.First())
		var names []string
		for key := state.Key(1); key <= count; key++ {
			source.Records[key] = storetest.Record(key, key-1)
			names = append(names, source.Records[key].URN.Name())
		}
		return testing.AllocsPerRun(1, func() {
			keys, _ := ToTransfer(source, names, "shop/data")
			cargo := transfer.Gather(transfer.Side{Name: "dev", Snapshot: source}, keys)
			arrival, _, err := cargo.Arrival(transfer.Side{Name: "data", Snapshot: target}, nil)
			after := source.Clone()
			after.Apply(cargo.Departure("shop/data"))
			again, againErr := ToTransfer(after, names, "shop/data")
			if err != nil || againErr != nil || len(arrival.Put) != len(names) || len(after.Records)+len(again) > 0 {
				t.Fatalf("%d arrived, %d stayed, and %d would move again: %v, %v", len(arrival.Put), len(after.Records), len(again), err, againErr)
			}
		})
	}
	if small, large := cost(200), cost(2000); large > 12*small {
		t.Errorf("ten times the resources take %.0f allocations in place of %.0f", large, small)
	}
}
