package hosted

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/conformance/cloudtest"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/value"
)

// A native router feeds a hosted BGP peer, which feeds a native topic.
func TestAGoogleTypeThatPurlinLacks(t *testing.T) {
	const (
		types  = "tofu:hashicorp/google:"
		router = "/compute.googleapis.com/compute/v1/projects/acme-prod/regions/us-central1/routers/edge"
		topic  = "/pubsub.googleapis.com/v1/projects/acme-prod/topics/alerts"
	)
	cloud := cloudtest.Start(t, emulator.Options{})
	call := func(method, path, body string) value.Value {
		t.Helper()
		request, err := http.NewRequestWithContext(t.Context(), method, cloud.URL+path, strings.NewReader(body))
		check(t, err)
		reply, err := http.DefaultClient.Do(request)
		check(t, err)
		defer reply.Body.Close()
		data, err := io.ReadAll(reply.Body)
		if err != nil || reply.StatusCode != http.StatusOK {
			t.Fatalf("%s %s: %s %v", method, path, data, err)
		}
		parsed, err := value.ParseJSON(data)
		check(t, err)
		return parsed
	}
	hasPeer := func(name string) {
		t.Helper()
		peers := call("GET", router, "").Get("bgpPeers").Items()
		if len(peers) != 1 || peers[0].Get("name").Text() != name || peers[0].Get("advertisedRoutePriority").Text() != "100" {
			t.Errorf("the router has %s", value.List(peers...).JSON())
		}
		if labels := call("GET", topic, "").Get("labels"); labels.Get("peer").Text() != name || labels.Get("region").Text() != "us-central1" {
			t.Errorf("the topic has %s", labels.JSON())
		}
	}
	u := newUser(t, "google", cloud.URL, tofutest.Google)
	u.Env = append(u.Env, "GOOGLE_PROJECT=acme-prod", "GOOGLE_REGION=us-central1")
	u.run(0, "add", "compute/v1:Network", "compute/v1:Subnetwork", "compute/v1:Router", "pubsub/v1:Topic")
	u.run(0, "add", types+"ComputeRouterInterface", types+"ComputeRouterPeer", types+"LookupComputeNetwork", types+"StorageBucket")
	u.configure(tofutest.Google, googleSettings(cloud.URL))

	u.does(plan.Summary{Create: 6}, "up")
	hasPeer("east")
	u.says(u.run(0, "output", "default"), "/projects/acme-prod/global/networks/default")
	u.does(plan.Summary{Same: 6}, "preview")

	t.Log("An update of the router leaves the peer alone")
	u.edit("Bgp:", `Description: purlin.String("edited"), Bgp:`)
	u.does(plan.Summary{Update: 1, Same: 5}, "up")
	hasPeer("east")

	t.Log("A replacement, which the topic follows")
	u.edit(`purlin.String("east")`, `purlin.String("west")`)
	u.does(plan.Summary{Replace: 1, Update: 1, Same: 4}, "up", "--allow-data-loss", "peer")
	hasPeer("west")

	t.Log("Drift")
	call("PATCH", router, `{"bgpPeers": []}`)
	u.does(plan.Summary{Create: 1, Same: 5}, "up", "--allow-data-loss", "peer")
	hasPeer("west")

	t.Log("An import, with blocks, whose printed code plans nothing")
	call("POST", "/storage.googleapis.com/storage/v1/b?project=acme-prod", `{"name": "acme-logs", "location": "EU",
		"versioning": {"enabled": true}, "lifecycle": {"rule": [{"action": {"type": "Delete"}, "condition": {"age": 30}}]}}`)
	u.adopt(types+"StorageBucket", "logs", "acme-logs")
	u.does(plan.Summary{Same: 7}, "up")
	u.edit("(30)", "(60)")
	u.does(plan.Summary{Update: 1, Same: 6}, "up")
	rules := call("GET", "/storage.googleapis.com/storage/v1/b/acme-logs", "").At(value.Keys("lifecycle", "rule"))
	if len(rules.Items()) != 1 || rules.Items()[0].At(value.Keys("condition", "age")).Text() != "60" {
		t.Errorf("the bucket has %s", rules.JSON())
	}

	u.does(plan.Summary{Delete: 7}, "destroy")
	cloud.WantEmpty()
}
