package emulator_test

import (
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

func TestReservation(t *testing.T) {
	c, r := start(t, emulator.Options{}), zone+"/reservations/r"
	c.send("POST "+zone+"/reservations", reservation("r", "'status':'INVALID','params':{'resourceManagerTags':{'a':'b'}},")).ok().
		has("status", "RUNNING", "kind", "compute#operation", "targetLink", link+"/zones/us-central1-a/reservations/r", "zone",
			link+"/zones/us-central1-a")
	c.get(r).has("specificReservation.count", "2", "specificReservation.inUseCount", "0", "status", "READY", "params", nil, "kind",
		"compute#reservation",
		"shareSettings.shareType", "LOCAL", "specificReservationRequired", false, "specificReservation.instanceProperties.machineType",
		"n2-standard-4")
	c.get("/compute.googleapis.com/compute/v1/projects/acme/zones/us-central1-a/reservations/r").
		has("zone", "https://www.googleapis.com/compute/v1/projects/acme/zones/us-central1-a", "selfLinkWithId", nil)

	if err := c.Edit("reservations/r", map[string]any{"specificReservation.inUseCount": 1}); err != nil {
		t.Fatal(err)
	}
	c.done("POST "+r+"/resize", "{'specificSkuCount':1000}")
	c.get(r).has("specificReservation.count", "1000", "specificReservation.assuredCount", "1000", "specificReservation.inUseCount", "1")
	c.send("POST "+r+"/resize", "{'specificSkuCount':0}").refused(400, "between 1 and 1000")
	c.send("POST "+r+"/resize", "{'specificSkuCount':1001}").refused(400, "between 1 and 1000")

	c.done("PATCH "+r+"?paths=deleteAtTime", "{'name':'r','deleteAtTime':'2030-01-01T00:00:00Z','description':'unmasked'}")
	c.get(r).has("deleteAtTime", "2030-01-01T00:00:00Z", "description", nil)
	c.done("PATCH "+r+"?paths=deleteAtTime", "{'name':'r'}")
	c.get(r).has("deleteAtTime", nil)
	c.send("PATCH "+r, "{'name':'r'}").refused(400, "Required field")
	c.send("PATCH "+r+"?paths=deleteAtTime", "{}").refused(400, "resource.name")
	c.send("PATCH "+r+"?paths=specificReservation.count", reservation("r", "")).refused(400, "Only these paths")
	c.send("PATCH "+r+"?paths=shareSettings", reservation("r", "")).refused(400, "Only these paths")
	c.send("POST "+r+"/performMaintenance", "").refused(501, "compute.reservations.performMaintenance")
	c.done("DELETE "+r, "")
	c.send("GET "+r, "").refused(404, "was not found").has("error.errors.0.reason", "notFound", "error.status", nil)
}

func TestReservationSharing(t *testing.T) {
	c, r := start(t, emulator.Options{}), zone+"/reservations/r"
	x, y := emulator.ProjectNumber("team-x"), emulator.ProjectNumber("team-y")
	c.done("POST "+zone+"/reservations",
		reservation("r", "'shareSettings':{'shareType':'SPECIFIC_PROJECTS','projectMap':{'team-x':{'projectId':'team-x'}}},"))
	c.done("PATCH "+r+"?paths=shareSettings.projectMap.team-y",
		"{'name':'r','shareSettings':{'projectMap':{'team-y':{'projectId':'team-y'}}}}")
	c.get(r).has("shareSettings.projectMap", map[string]any{x: map[string]string{"projectId": x}, y: map[string]string{"projectId": y}})
	c.send("PATCH "+r+"?paths=shareSettings.projectMap.team-x", "{'name':'r'}").refused(400, "by its number")
	c.done("PATCH "+r+"?paths=shareSettings.projectMap."+x, "{'name':'r'}")
	c.get(r).has("shareSettings.projectMap."+x, nil, "shareSettings.projectMap."+y+".projectId", y)

	c.get("/cloudresourcemanager.googleapis.com/v1/projects/team-z").has("projectNumber", emulator.ProjectNumber("team-z"),
		"lifecycleState", "ACTIVE")
	c.get("/cloudresourcemanager.googleapis.com/v3/projects/"+y).has("projectId", "team-y", "name", "projects/"+y)
}

func TestAutoscaler(t *testing.T) {
	c, all := start(t, emulator.Options{}), zone+"/autoscalers"
	scaler := func(name, policy string) string {
		return "{'name':'" + name + "','target':'zones/us-central1-a/instanceGroupManagers/g','autoscalingPolicy':{" + policy + "}}"
	}
	c.send("POST "+all, scaler("a", "'maxNumReplicas':3")).refused(404, "instanceGroupManagers/g")
	c.addGroup()
	c.send("POST "+all, scaler("a", "")).refused(400, "maxNumReplicas")
	c.send("POST "+all, scaler("a", "'minNumReplicas':4,'maxNumReplicas':3")).refused(400, "greater than")
	c.send("POST "+compute+"/zones/us-central1-b/autoscalers", scaler("a", "'maxNumReplicas':3")).refused(400, "same project and location")
	c.done("POST "+all, scaler("a", "'minNumReplicas':0,'maxNumReplicas':3,'coolDownPeriodSec':90,'scaleInControl':{'timeWindowSec':30}"))
	c.get(all+"/a").has("autoscalingPolicy.minNumReplicas", 0, "autoscalingPolicy.cpuUtilization.utilizationTarget", 0.6,
		"autoscalingPolicy.mode", "ON", "target", link+"/zones/us-central1-a/instanceGroupManagers/g", "status", "ACTIVE", "region", nil)
	c.send("POST "+all, scaler("b", "'maxNumReplicas':3")).refused(400, "already the target")

	c.send("PUT "+all, scaler("a", "'maxNumReplicas':5")).refused(400, "Required field 'autoscaler'")
	c.send("PATCH "+all+"/a", scaler("a", "'maxNumReplicas':5")).refused(404, "URL was not found")
	c.done("PATCH "+all+"?autoscaler=a", "{'autoscalingPolicy':{'maxNumReplicas':5}}")
	c.get(all+"/a").has("autoscalingPolicy.maxNumReplicas", 5, "autoscalingPolicy.scaleInControl.timeWindowSec", 30)
	id := c.get(all + "/a").text("id")
	c.done("PUT "+all+"?autoscaler=a", scaler("a", "'maxNumReplicas':6"))
	c.get(all+"/a").has("autoscalingPolicy.scaleInControl", nil, "autoscalingPolicy.coolDownPeriodSec", 60, "id", id)

	c.send("DELETE "+zone+"/instanceGroupManagers/g", "").refused(400, "resourceInUseByAnotherResource")
	c.done("DELETE "+all+"/a", "")
	c.done("DELETE "+zone+"/instanceGroupManagers/g", "")
	c.send("GET "+zone+"/instanceGroups/g", "").refused(404, "")
}

func TestGroupsAndTemplates(t *testing.T) {
	c, g, templates := start(t, emulator.Options{}), zone+"/instanceGroupManagers/g", compute+"/global/instanceTemplates"
	c.addGroup()
	c.get(templates+"/t").has("properties.networkInterfaces.0.name", "nic0", "properties.disks.0.index", 0, "properties.disks.0.kind",
		"compute#attachedDisk",
		"properties.networkInterfaces.0.network", link+"/global/networks/default")
	c.get(g).has("targetSize", 0, "status.isStable", true, "instanceGroup", link+"/zones/us-central1-a/instanceGroups/g")
	c.send("DELETE "+templates+"/t", "").refused(400, "already being used by")
	stale := c.get(g).text("fingerprint")
	c.done("POST "+g+"/resize?size=3", "")
	c.send("PATCH "+g, "{'description':'x','fingerprint':'"+stale+"'}").refused(412, "conditionNotMet")
	c.done("PATCH "+g, "{'description':'x','fingerprint':'"+c.get(g).text("fingerprint")+"'}")
	c.done("POST "+templates, instanceTemplate("t2", debian, "global/networks/default"))
	c.done("POST "+g+"/setInstanceTemplate", "{'instanceTemplate':'global/instanceTemplates/t2'}")
	c.get(g).has("targetSize", 3, "description", "x", "instanceTemplate", link+"/global/instanceTemplates/t2")
	c.done("DELETE "+templates+"/t", "")

	for _, name := range []string{"n1", "n2"} {
		c.done("POST "+region+"/nodeTemplates", "{'name':'"+name+"','nodeType':'n2-node-80-640'}")
	}
	c.get(region+"/nodeTemplates/n1").has("serverBinding.type", "RESTART_NODE_ON_ANY_SERVER", "region", link+"/regions/us-central1")
	c.done("POST "+zone+"/nodeGroups?initialNodeCount=2", "{'name':'ng','nodeTemplate':'"+link+"/regions/us-central1/nodeTemplates/n1'}")
	c.send("DELETE "+region+"/nodeTemplates/n1", "").refused(400, "nodeGroups/ng")
	c.done("POST "+zone+"/nodeGroups/ng/setNodeTemplate", "{'nodeTemplate':'regions/us-central1/nodeTemplates/n2'}")
	c.done("DELETE "+region+"/nodeTemplates/n1", "")
	c.get(zone+"/nodeGroups/ng").has("size", 2)
	c.holds("t2 n2 g ng")
}

func TestNetworks(t *testing.T) {
	c, n, f := start(t, emulator.Options{}), compute+"/global/networks/n", compute+"/global/firewalls/f"
	c.get(region+"/subnetworks/default").has("ipCidrRange", "10.128.0.0/20", "gatewayAddress", "10.128.0.1", "network",
		link+"/global/networks/default")
	c.done("POST "+compute+"/global/networks", "{'name':'n','autoCreateSubnetworks':true,'enableUlaInternalIpv6':false}")
	c.get(n).has("enableUlaInternalIpv6", nil, "routingConfig.routingMode", "REGIONAL", "subnetworks.0",
		link+"/regions/us-central1/subnetworks/n")
	c.send("PATCH "+n, "{'autoCreateSubnetworks':false}").refused(400, "immutable")
	c.done("POST "+compute+"/global/firewalls",
		"{'name':'f','network':'global/networks/n','sourceTags':['a'],'allowed':[{'IPProtocol':'tcp','ports':['80']}]}")
	c.done("PATCH "+f, "{'allowed':[{'IPProtocol':'udp'}],'sourceTags':null}")
	c.get(f).has("allowed", []any{map[string]string{"IPProtocol": "udp"}}, "sourceTags", nil, "priority", 1000, "direction", "INGRESS")
	c.poll(c.send("DELETE "+n, "").ok()).has("status", "DONE", "error.errors.0.code", "RESOURCE_IN_USE_BY_ANOTHER_RESOURCE",
		"httpErrorStatusCode", 400)
	c.done("DELETE "+f, "")
	c.done("DELETE "+n, "")
	c.send("GET "+region+"/subnetworks/n", "").refused(404, "")
	c.holds("")
}

func TestSetters(t *testing.T) {
	c, a, p := start(t, emulator.Options{}), compute+"/global/addresses/a", compute+"/global/securityPolicies/p"
	c.done("POST "+compute+"/global/addresses", "{'name':'a','labels':{'k':'v'}}")
	c.send("POST "+a+"/setLabels", "{'labels':{'k':'v'}}").refused(412, "labelFingerprint")
	c.done("POST "+a+"/setLabels", "{'labels':{'k':'v'},'labelFingerprint':'"+c.get(a).has("labels", nil).text("labelFingerprint")+"'}")
	c.get(a).has("labels.k", "v")

	c.done("POST "+compute+"/global/securityPolicies", "{'name':'p'}")
	c.done("POST "+p+"/addRule", "{'priority':10,'action':'allow','match':{'expr':{'expression':'true'}}}")
	c.send("POST "+p+"/addRule", "{'priority':10,'action':'allow'}").refused(400, "Another element")
	c.done("POST "+p+"/patchRule?priority=10", "{'action':'deny(403)'}")
	c.get(p).has("rules.0.action", "deny(403)", "rules.1.priority", 2147483647)
	c.done("POST "+p+"/removeRule?priority=10", "")
	c.get(p).has("rules.1", nil)

	i := zone + "/instances/i"
	c.done("POST "+zone+"/instances",
		"{'name':'i','machineType':'zones/us-central1-a/machineTypes/e2-small','disks':[{'boot':true}],'networkInterfaces':[{}]}")
	c.send("POST "+i+"/setTags", "{'items':['web']}").refused(412, "tags.fingerprint")
	c.done("POST "+i+"/setTags", "{'items':['web'],'fingerprint':'"+c.get(i).text("tags.fingerprint")+"'}")
	c.get(i).has("tags.items.0", "web")
}

func TestRefusals(t *testing.T) {
	c, post := start(t, emulator.Options{}), "POST "+zone+"/reservations"
	c.done(post, reservation("taken", ""))
	for name, tc := range map[string]struct {
		call, body string
		status     int
		mention    string
	}{
		"name taken":        {post, reservation("taken", ""), 409, "alreadyExists"},
		"bad name":          {post, reservation("No_Good", ""), 400, "Must be a match of regex"},
		"no name":           {post, reservation("", ""), 400, "resource.name"},
		"required field":    {post, "{'name':'r'}", 400, "resource.specificReservation"},
		"unknown field":     {post, reservation("r", "'colour':1,"), 400, "colour"},
		"wrong type":        {post, reservation("r", "'description':[],"), 400, "resource.description"},
		"fraction":          {post, "{'name':'r','specificReservation':{'count':1.5}}", 400, "int64"},
		"bad enum":          {post, reservation("r", "'shareSettings':{'shareType':'ALL'},"), 400, "Must be one of"},
		"not JSON":          {post, "{", 400, "parseError"},
		"unknown parameter": {post + "?colour=1", reservation("r", ""), 400, "colour"},
		"bad request id":    {post + "?requestId=7", reservation("r", ""), 400, "UUID"},
		"zero request id":   {post + "?requestId=00000000-0000-0000-0000-000000000000", reservation("r", ""), 400, "UUID"},
		"unknown zone":      {"POST " + compute + "/zones/moon-a/reservations", reservation("r", ""), 400, "Unknown zone"},
		"unknown machine": {post, "{'name':'r','specificReservation':{'count':1,'instanceProperties':{'machineType':'huge'}}}",
			404, "machineTypes/huge"},
		"unknown node type": {"POST " + region + "/nodeTemplates", "{'name':'n','nodeType':'huge'}", 404, "nodeTypes/huge"},
		"missing network": {"POST " + compute + "/global/instanceTemplates", instanceTemplate("t", debian, "global/networks/none"),
			404, "networks/none"},
		"bare reference": {"POST " + compute + "/global/instanceTemplates", instanceTemplate("t", debian, "default"), 400, "malformed"},
		"missing image": {"POST " + compute + "/global/instanceTemplates",
			instanceTemplate("t", "global/images/family/x", "global/networks/default"), 404, "family/x"},
		"link without rule": {"POST " + compute + "/global/targetHttpProxies", "{'name':'p','urlMap':'" + link + "/global/urlMaps/none'}",
			404, "urlMaps/none"},
		"unknown host":      {"GET /nothing.googleapis.com/v1/x", "", 404, "URL was not found"},
		"unknown operation": {"GET " + zone + "/operations/none", "", 404, "was not found"},
		"bad filter":        {"GET " + zone + "/reservations?filter=name", "", 400, "filter"},
		"bad page token":    {"GET " + zone + "/reservations?pageToken=x", "", 400, "pageToken"},
	} {
		t.Run(name, func(t *testing.T) {
			r := c.send(tc.call, tc.body)
			r.t = t
			r.refused(tc.status, tc.mention)
		})
	}
	c.holds("taken")
}

func TestOperationsTakeTime(t *testing.T) {
	c, r := start(t, emulator.Options{OpTime: time.Minute}), zone+"/reservations/r"
	create := "POST " + zone + "/reservations?requestId=7b0f1f5e-6d0c-4a53-9f0b-0c6f6f0a1b2c"
	op := c.send(create, reservation("r", "")).ok().has("clientOperationId", "7b0f1f5e-6d0c-4a53-9f0b-0c6f6f0a1b2c")
	c.poll(op).has("status", "RUNNING")
	c.send("DELETE "+r, "").refused(400, "resourceNotReady")
	c.now = c.now.Add(time.Minute)
	c.send(create, reservation("other", "")).ok().has("name", op.text("name"), "status", "DONE")
	c.send("POST "+zone+"/operations/"+op.text("name")+"/wait", "").ok().has("status", "DONE")

	c.send("POST "+r+"/resize", "{'specificSkuCount':3}").ok()
	c.get(r).has("specificReservation.count", "2")
	c.now = c.now.Add(time.Minute)
	c.send("DELETE "+r, "").ok()
	c.get(r).has("specificReservation.count", "3")
	c.get(zone+"/operations?filter=status%3DRUNNING").has("items.0.operationType", "delete", "items.1", nil)
	c.now = c.now.Add(time.Minute)
	c.holds("")
}

func TestLists(t *testing.T) {
	c := start(t, emulator.Options{})
	for _, name := range []string{"c", "a", "b"} {
		c.done("POST "+zone+"/reservations", reservation(name, "'description':'is "+name+"',"))
	}
	c.done("POST "+compute+"/zones/us-east1-b/reservations", reservation("d", ""))
	first := c.get(zone+"/reservations?maxResults=2").has("items.0.name", "a", "items.1.name", "b", "items.2", nil, "kind",
		"compute#reservationList")
	c.get(zone+"/reservations?maxResults=2&pageToken="+first.text("nextPageToken")).has("items.0.name", "c", "items.1", nil,
		"nextPageToken", nil)
	for _, filter := range []string{"name%3Db", "name+eq+b.*", "(name!%3Da)+(name!%3Dc)", "description%3D%22is+b%22",
		"name%3Ea+AND+name%3Db+OR+name%3Da"} {
		c.get(zone+"/reservations?filter="+filter).has("items.0.name", "b", "items.1", nil)
	}
	c.get(compute+"/aggregated/reservations").has("items.zones/us-central1-a.reservations.2.name", "c",
		"items.zones/us-east1-b.reservations.0.name", "d")
	c.get(region+"/nodeTemplates").has("items", nil)
	c.get(compute+"/zones?filter=name%3Dus-west1-b").has("items.0.region", link+"/regions/us-west1")
	c.get("/compute.googleapis.com/compute/v1/"+debian).has("family", "debian-12", "status", "READY")
}
