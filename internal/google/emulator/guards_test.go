package emulator_test

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

func TestRulesThatRefuse(t *testing.T) {
	const (
		vm, disk, pool = zone + "/instances/vm", zone + "/disks/d", region + "/targetPools/p"
		subnet, policy = region + "/subnetworks/s", compute + "/global/securityPolicies/p"
		member         = "{'instances':[{'instance':'" + link + "/zones/us-central1-a/instances/vm'}]}"
		machine        = "'machineType':'zones/us-central1-a/machineTypes/"
	)
	c := start(t, emulator.Options{})
	c.done("POST "+zone+"/disks", "{'name':'d','sizeGb':20}")
	c.done("POST "+region+"/subnetworks", "{'name':'s','network':'global/networks/default','ipCidrRange':'10.1.0.0/24'}")
	c.done("POST "+compute+"/global/securityPolicies", "{'name':'p'}")
	c.done("POST "+region+"/targetPools", "{'name':'p'}")
	c.done("POST "+zone+"/instances", "{'name':'vm',"+machine+"e2-small','networkInterfaces':[{}],"+
		"'disks':[{'boot':true,'initializeParams':{'sourceImage':'projects/debian-cloud/zones/-/imageFamilyViews/debian-12'}}]}")
	c.done("POST "+pool+"/addInstance", member)
	for _, tc := range []struct{ call, body, mention string }{
		{"POST " + disk + "/resize", "{'sizeGb':10}", "only grow"},
		{"POST " + subnet + "/expandIpCidrRange", "{'ipCidrRange':'10.2.0.0/16'}", "only grow"},
		{"POST " + subnet + "/expandIpCidrRange", "{'ipCidrRange':'10.1.0.0/25'}", "only grow"},
		{"POST " + policy + "/removeRule?priority=2147483647", "", "built in"},
		{"POST " + pool + "/addInstance", member, "already"},
		{"POST " + vm + "/setMachineType", "{" + machine + "e2-medium'}", "RUNNING"},
		{"POST /secretmanager.googleapis.com/v1/projects/acme/secrets?secretId=s", "{'ttl':'60s','expireTime':'2040-01-01T00:00:00Z'}",
			"Only one"},
	} {
		c.send(tc.call, tc.body).refused(400, tc.mention)
	}
	c.done("POST "+subnet+"/expandIpCidrRange", "{'ipCidrRange':'10.1.0.0/16'}")
	c.done("POST "+pool+"/removeInstance", member)
	c.send("POST "+pool+"/removeInstance", member).refused(400, "not in")
}
