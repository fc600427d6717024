package e2e

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

func TestImportsAreDestroyedInOrder(t *testing.T) {
	t.Parallel()
	p := newProject(t, "ordered", emulator.Options{})
	const api = "/compute.googleapis.com/compute/v1/projects/acme/"
	p.makeByHand(api+"global/networks", `{"name":"main","autoCreateSubnetworks":false}`)
	p.makeByHand(api+"global/firewalls", `{"name":"main","network":"global/networks/main","allowed":[{"IPProtocol":"icmp"}]}`)
	p.makeByHand(api+"regions/us-central1/routers", `{"name":"main","network":"global/networks/main"}`)
	// One that uses the network comes before it, and one after.
	p.ok("import", "--facts-only", "compute/v1:Firewall", "main", "projects/acme/global/firewalls/main")
	p.ok("import", "--facts-only", "compute/v1:Network", "main", "projects/acme/global/networks/main")
	p.ok("import", "--facts-only", "compute/v1:Router", "main", "projects/acme/regions/us-central1/routers/main")
	p.google.ClearRequests()
	p.ok("destroy", "--yes")
	if writes := p.writes(); len(writes) != 3 || writes[2].Method != "compute.networks.delete" {
		t.Errorf("the destroy sent %v", writes)
	}
}
