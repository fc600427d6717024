package emulator_test

import (
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

// The provider's stories prove something only if the emulator refuses the wrong calls.
func TestComputeRefusesWhatGoogleDoes(t *testing.T) {
	const (
		global  = compute + "/global"
		machine = "'name':'vm','machineType':'zones/us-central1-a/machineTypes/e2-small'," +
			"'networkInterfaces':[{'network':'global/networks/default'}]"
	)
	c := start(t, emulator.Options{})
	for _, made := range [][2]string{
		{zone + "/disks", "{'name':'d','sizeGb':50}"},
		{zone + "/instances", "{" + machine + ",'disks':[{'boot':true,'source':'zones/us-central1-a/disks/d'}]}"},
		{region + "/subnetworks", "{'name':'s','network':'global/networks/default','ipCidrRange':'10.0.0.0/22'}"},
		{global + "/firewalls", "{'name':'f','allowed':[{'IPProtocol':'tcp'}]}"},
		{global + "/securityPolicies", "{'name':'p'}"},
		{global + "/backendServices", "{'name':'b'}"},
		{global + "/urlMaps", "{'name':'m','defaultService':'global/backendServices/b'}"},
		{global + "/targetHttpProxies", "{'name':'x','urlMap':'global/urlMaps/m'}"},
		{global + "/forwardingRules", "{'name':'r','portRange':'80','target':'global/targetHttpProxies/x'}"},
	} {
		c.done("POST "+made[0], made[1])
	}
	for name, tc := range map[string]struct {
		call, body string
		status     int
		mention    string
	}{
		"smaller disk":          {"POST " + zone + "/disks/d/resize", "{'sizeGb':20}", 400, "only grow"},
		"disk type by update":   {"PATCH " + zone + "/disks/d?paths=type", "{'type':'zones/us-central1-a/diskTypes/pd-ssd'}", 400, "type"},
		"attached disk deleted": {"DELETE " + zone + "/disks/d", "", 400, "already being used"},
		"running machine resized": {"POST " + zone + "/instances/vm/setMachineType",
			"{'machineType':'zones/us-central1-a/machineTypes/e2-medium'}", 400, "status"},
		"restart not allowed": {"PUT " + zone + "/instances/vm",
			"{" + machine + ",'minCpuPlatform':'Intel Skylake','disks':[{'boot':true}],'fingerprint':'LOCK'}", 400, "RESTART"},
		"tags with no lock":    {"POST " + zone + "/instances/vm/setTags", "{'items':['a']}", 412, "fingerprint"},
		"range moved":          {"POST " + region + "/subnetworks/s/expandIpCidrRange", "{'ipCidrRange':'10.1.0.0/16'}", 400, "only grow"},
		"allow turned to deny": {"PATCH " + global + "/firewalls/f", "{'allowed':null,'denied':[{'IPProtocol':'tcp'}]}", 400, "action"},
		"default rule removed": {"POST " + global + "/securityPolicies/p/removeRule?priority=2147483647", "", 400, "2147483647"},
		"backend with no lock": {"PATCH " + global + "/backendServices/b", "{'timeoutSec':5}", 412, "fingerprint"},
		"backend in use":       {"DELETE " + global + "/backendServices/b", "", 400, "already being used"},
		"two defaults": {"PATCH " + global + "/urlMaps/m",
			"{'defaultUrlRedirect':{'httpsRedirect':true},'fingerprint':'LOCK'}", 400, "defaultService"},
		"port changed":           {"PATCH " + global + "/forwardingRules/r", "{'portRange':'8080'}", 400, "portRange"},
		"proxy with no cert":     {"POST " + global + "/targetHttpsProxies", "{'name':'y','urlMap':'global/urlMaps/m'}", 400, "certificate"},
		"check of another type":  {"POST " + global + "/healthChecks", "{'name':'h','type':'TCP','httpHealthCheck':{'port':80}}", 400, "type"},
		"timeout above interval": {"POST " + global + "/healthChecks", "{'name':'h','type':'TCP','timeoutSec':9}", 400, "checkIntervalSec"},
		"route to nowhere":       {"POST " + global + "/routes", "{'name':'o','destRange':'0.0.0.0/0'}", 400, "next hop"},
	} {
		t.Run(name, func(t *testing.T) {
			c := *c
			c.t = t
			if _, path, _ := strings.Cut(tc.call, " "); strings.Contains(tc.body, "LOCK") {
				tc.body = strings.Replace(tc.body, "LOCK", c.get(path).text("fingerprint"), 1)
			}
			c.send(tc.call, tc.body).refused(tc.status, tc.mention)
		})
	}
}
