package e2e

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
)

func TestManyGoogleObjectsAreReadByList(t *testing.T) {
	t.Parallel()
	p := newProject(t, "many", emulator.Options{})
	p.write("main.go", program("many", `for i := range 60 {
	ok(compute.NewNetwork(ctx, fmt.Sprint("n", i), &compute.NetworkArgs{AutoCreateSubnetworks: purlin.Bool(false), Mtu: purlin.Int(1460)}))
}`))
	p.does(plan.Summary{Create: 60}, "up", "--yes")
	networks := p.objects("networks")
	must(t, p.google.Edit("networks/"+networks[0].Get("name").Text(), map[string]any{"mtu": 1500}))
	must(t, p.google.Remove("networks/"+networks[1].Get("name").Text()))
	p.google.ClearRequests()
	p.does(plan.Summary{Create: 1, Update: 1}, "preview")
	// One list, and a read that confirms the change. For the network that is gone, twice a read, a list and a read, and a read
	// of its name before the create.
	if n := len(p.google.Requests()); n > 9 {
		t.Errorf("the plan made %d requests, want a list and a few reads", n)
	}
}
