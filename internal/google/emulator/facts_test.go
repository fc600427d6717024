package emulator_test

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

func TestExtractedRefusals(t *testing.T) {
	const policies = "/vmwareengine.googleapis.com/v1/projects/sample1/locations/us-central1/networkPolicies"
	const parameters = "/parametermanager.googleapis.com/v1/projects/sample1/locations/global/parameters"
	const jobs = "/cloudscheduler.googleapis.com/v1/projects/sample1/locations/us-central1/jobs"
	c := start(t, emulator.Options{})

	c.send("POST "+parameters+"?parameterId=p", `{"format":"JSON"}`).ok()
	c.send("PATCH "+parameters+"/p?updateMask=format", `{"format":"YAML"}`).refused(400, "immutable")
	c.send("PATCH "+parameters+"/p?updateMask=labels", `{"labels":{"a":"b"}}`).ok()

	c.send("POST "+policies+"?networkPolicyId=n", `{"edgeServicesCidr":"10.0.0.0/26"}`).ok()
	c.send("PATCH "+policies+"/n?updateMask=description", `{"description":"d"}`).refused(400, "Only these paths")

	c.send("POST "+jobs, `{"name":"projects/sample1/locations/us-central1/jobs/j","httpTarget":{"uri":"u"},"pubsubTarget":{"topicName":"t"}}`).
		refused(400, "Only one of these")
}

func TestAWholeUpdateDropsWhatIsNotSent(t *testing.T) {
	const root = "/monitoring.googleapis.com/v1/"
	c := start(t, emulator.Options{})
	self := root + c.send("POST "+root+"projects/sample1/dashboards", `{"displayName":"a","gridLayout":{"columns":"2"}}`).ok().text("name")
	c.send("PATCH "+self, `{"displayName":"b"}`).ok()
	if got := c.get(self); got.text("displayName") != "b" || got.body["gridLayout"] != nil {
		t.Errorf("got %s", got.raw)
	}
}
