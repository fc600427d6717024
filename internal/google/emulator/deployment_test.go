package emulator_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

const (
	deployments = "/deploymentmanager.googleapis.com/deploymentmanager/alpha/projects/acme/global/deployments"
	deployment  = deployments + "/d"
	buckets     = "/storage.googleapis.com/storage/v1/b"

	logsConfig = "resources:\n- {name: logs, type: storage.v1.bucket, properties: {location: us}}\n"
	fullConfig = `resources:
- name: wall
  type: compute.v1.firewall
  properties: {network: $(ref.net.selfLink), allowed: [{IPProtocol: tcp}], priority: PRIORITY}
- {name: net, type: gcp-types/compute-v1:networks, properties: {autoCreateSubnetworks: false}}
- {name: sub, type: pubsub.v1.subscription, properties: {subscription: readers, topic: $(ref.top.name), ackDeadlineSeconds: PRIORITY}}
- {name: top, type: gcp-types/pubsub-v1:projects.topics, properties: {topic: events}}
- {name: robot, type: iam.v1.serviceAccount, properties: {accountId: robot-one, displayName: Robot PRIORITY}}
outputs:
- {name: where, value: in $(ref.net.name)}
`
)

func target(config string) string {
	return "'target':{'config':{'content':" + strconv.Quote(config) + "}}"
}

func (c *client) fingerprint() string {
	c.t.Helper()
	return "'fingerprint':'" + c.get(deployment).text("fingerprint") + "'"
}

func TestDeploymentManagesResources(t *testing.T) {
	c := start(t, emulator.Options{})
	c.done("POST "+deployments, "{'name':'d',"+target(strings.ReplaceAll(fullConfig, "PRIORITY", "10"))+"}")
	c.holds("wall net d robot-one@acme.iam.gserviceaccount.com readers events")
	d := c.get(deployment).has("target", nil, "update", nil, "operation.status", "DONE", "outputs.0.value", "in net")
	c.get(strings.TrimPrefix(d.text("manifest"), "https:/")).has("config.content", strings.ReplaceAll(fullConfig, "PRIORITY", "10"))
	c.get(deployment+"/resources/net").has("url", "https://www.googleapis.com/compute/v1/projects/acme/global/networks/net")

	changed, stale := target(strings.ReplaceAll(fullConfig, "PRIORITY", "20")), c.fingerprint()
	c.send("PUT "+deployment, "{"+changed+"}").refused(412, "fingerprint")
	c.done("PUT "+deployment, "{"+stale+","+changed+"}")
	c.send("PUT "+deployment, "{"+stale+","+changed+"}").refused(412, "fingerprint")
	c.get(compute+"/global/firewalls/wall").has("priority", 20)
	c.get("/pubsub.googleapis.com/v1/projects/acme/subscriptions/readers").has("ackDeadlineSeconds", 20)

	c.done("PATCH "+deployment, "{"+c.fingerprint()+","+target(logsConfig)+"}")
	c.done("PATCH "+deployment, "{"+c.fingerprint()+",'description':'only this'}")
	c.get(deployment).has("description", "only this")
	c.holds("d logs")
	c.get(buckets+"/logs").has("location", "US", "projectNumber", emulator.ProjectNumber("acme"))
	if got := c.get(deployment + "/manifests").body["manifests"].([]any); len(got) != 3 {
		t.Errorf("got %d manifests, want 3", len(got))
	}
	c.done("DELETE "+deployment, "")
	c.holds("")
}

func TestDeploymentPolicies(t *testing.T) {
	c, body := start(t, emulator.Options{}), "{'name':'d',"+target(logsConfig)+"}"
	c.poll(c.send("POST "+deployments+"?createPolicy=ACQUIRE", body).ok()).has("httpErrorStatusCode", 404)
	c.done("DELETE "+deployment, "")

	c.send("POST "+buckets+"?project=acme", "{'name':'logs'}").ok()
	c.poll(c.send("POST "+deployments+"?createPolicy=CREATE", body).ok()).has("error.errors.0.code", "RESOURCE_ERROR",
		"httpErrorStatusCode", 409)
	c.get(deployment).has("manifest", nil, "operation.error.errors.0.code", "RESOURCE_ERROR")
	c.get(deployment+"/resources/logs").has("update.state", "FAILED")
	c.done("DELETE "+deployment, "")
	c.holds("logs")

	c.done("POST "+deployments, body)
	c.done("DELETE "+deployment+"?deletePolicy=ABANDON", "")
	c.holds("logs")
	c.done("POST "+deployments, body)
	c.done("DELETE "+deployment, "")
	c.holds("")
}

func TestDeploymentTakesAWrappedResource(t *testing.T) {
	c := start(t, emulator.Options{})
	c.done("POST "+deployments,
		"{'name':'d',"+target("resources:\n- {name: r, type: gcp-types/iam-v1:projects.roles, "+
			"properties: {roleId: reader, role: {title: Reader}}}")+"}")
	c.get("/iam.googleapis.com/v1/projects/acme/roles/reader").has("title", "Reader")
}

func TestDeploymentAccessControl(t *testing.T) {
	const policy = "accessControl: {gcpIamPolicy: {bindings: [{role: roles/viewer, members: [\"user:a@example.com\"]}]}}"
	c := start(t, emulator.Options{})
	c.done("POST "+deployments,
		"{'name':'d',"+target("resources:\n- {name: logs, type: storage.v1.bucket, "+policy+"}\n"+
			"- {name: events, type: pubsub.v1.topic, "+policy+"}")+"}")
	if got := c.get(deployment + "/resources/logs").text("accessControl.gcpIamPolicy"); !strings.Contains(got, "roles/viewer") {
		t.Errorf("the entry has the policy %q", got)
	}
	c.get(buckets+"/logs/iam").has("bindings.0.members.0", "user:a@example.com")
	c.get("/pubsub.googleapis.com/v1/projects/acme/topics/events:getIamPolicy").has("bindings.0.role", "roles/viewer")
}

func TestDeploymentPreviewAndStop(t *testing.T) {
	c := start(t, emulator.Options{})
	c.done("POST "+deployments+"?preview=true", "{'name':'d',"+target(logsConfig)+"}")
	c.holds("d")
	c.get(deployment+"/resources").has("resources.0.update.state", "IN_PREVIEW", "resources.0.url", nil)
	c.send("POST "+deployment+"/cancelPreview", "{}").refused(412, "fingerprint")
	c.done("POST "+deployment+"/cancelPreview", "{"+c.fingerprint()+"}")
	c.get(deployment+"/resources").has("resources", nil)
	c.send("POST "+deployment+"/cancelPreview", "{"+c.fingerprint()+"}").refused(400, "not in preview")
	c.done("PUT "+deployment+"?preview=true", "{"+c.fingerprint()+",'description':'new',"+target(logsConfig)+"}")
	c.get(deployment).has("description", nil, "update.description", "new", "manifest", nil)
	c.done("PATCH "+deployment, "{"+c.fingerprint()+"}")
	c.get(deployment).has("description", "new", "update", nil)
	c.holds("d logs")

	c = start(t, emulator.Options{OpTime: time.Minute})
	running := c.send("POST "+deployments, "{'name':'d',"+target(logsConfig)+"}").ok()
	c.send("DELETE "+deployment, "").refused(409, "conflicting operation")
	stop := c.send("POST "+deployment+"/stop", "{"+c.fingerprint()+"}").ok()
	c.now = c.now.Add(time.Hour)
	c.poll(running).has("status", "DONE", "error.errors.0.code", "OPERATION_CANCELED_BY_USER")
	c.poll(stop).has("status", "DONE", "error", nil)
	c.holds("d")
}

func TestDeploymentBadConfigs(t *testing.T) {
	c := start(t, emulator.Options{})
	c.send("POST "+deployments, "{'name':'d'}").refused(400, "target.config.content")
	c.send("POST "+deployments, "{'name':'d',"+target("resources:\n- {name: a, type: vm.jinja}")+"}").refused(400, "vm.jinja")
	c.send("POST "+deployments, "{'name':'d','labels':[{'key':'Bad'}],"+target(logsConfig)+"}").refused(400, "key")
	c.holds("")
	doubling := "resources:\n- {name: n0, type: compute.v1.network, properties: {description: xx}}\n"
	for i := range 30 {
		doubling += fmt.Sprintf("- {name: n%d, type: compute.v1.network, properties: "+
			"{description: $(ref.n%[2]d.description)$(ref.n%[2]d.description)}}\n", i+1, i)
	}
	for config, mention := range map[string]string{
		doubling: "limit of 1 MiB",
		"resources:\n- {name: a, type: compute.v1.securityPolicy, properties: {validateOnly: true}}": "creates nothing",
		"resources: [": "config is invalid",
		"just text":    "YAML mapping",
		"resources:\n- {name: a, type: no.v1.such}":                                                  "no.v1.such",
		"resources:\n- {name: a, type: storage.v1.bucket, properties: {location: $(ref.a.name)}}":    "depends on itself",
		"resources:\n- {name: a, type: storage.v1.bucket, properties: {location: $(ref.b.name)}}":    "does not have",
		"resources:\n- {name: abc, type: storage.v1.bucket, properties: {colour: red}}":              "colour",
		"resources:\n- {name: abc, type: compute.v1.disk}":                                           "properties.zone",
		"resources:\n- {name: abc, type: storage.v1.bucket}\n- {name: abc, type: storage.v1.bucket}": "two resources",
	} {
		op := c.poll(c.send("POST "+deployments, "{'name':'d',"+target(config)+"}").ok())
		if got := op.text("error.errors.0.message"); !strings.Contains(got, mention) {
			t.Errorf("%.80q: got the error %q, want one with %q", config, got, mention)
		}
		c.get(deployment).has("operation.name", op.text("name"), "manifest", nil)
		c.done("DELETE "+deployment, "")
		c.holds("")
	}
}
