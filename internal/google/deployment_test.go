package google_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
)

const deploymentURL = "/www.googleapis.com/deploymentmanager/alpha/projects/" + project + "/global/deployments/d"

func deployment(bucket string, more ...string) string {
	config := fmt.Sprintf("resources:\n- name: %s\n  type: storage.v1.bucket\n  properties:\n    location: US\n", bucket)
	return fmt.Sprintf(`{"name":"d","target":{"config":{"content":%q}}%s}`, config, strings.Join(slices.Insert(more, 0, ""), ","))
}

func (w *world) hasBucket(name string) bool {
	return !w.server("GET", "/storage.googleapis.com/storage/v1/b/"+name, "").IsNull()
}

func TestDeploymentPoliciesAndPreview(t *testing.T) {
	const label = `"labels":[{"key":"group","value":"a"}]`
	w := emulated(t)
	r := w.declare(deploymentType, "logs")
	if warnings := must(r.check(deployment("logs")))(t).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "2027-06-30") {
		t.Errorf("warned %q", warnings)
	}
	r.up(deployment("logs", label, `"preview":true`))
	if query := w.writes()[0].query.Encode(); query != "createPolicy=CREATE&preview=true" || w.hasBucket("logs") {
		t.Fatalf("sent %s, and the bucket exists: %v", query, w.hasBucket("logs"))
	}
	r.wantPlan(deployment("logs", label), "preview")
	if r.up(deployment("logs", label)); !w.hasBucket("logs") {
		t.Fatal("turning preview off deployed nothing")
	}
	wantJSON(t, w.server("GET", deploymentURL, "").Get("labels"), `[{"key":"group","value":"a"}]`)

	w.writes()
	r.wantPlan(deployment("logs", label, `"deletePolicy":"ABANDON"`), "deletePolicy")
	r.up(deployment("logs", label, `"deletePolicy":"ABANDON"`))
	w.wantWrites()
	r.wantPlan(deployment("logs", label, `"deletePolicy":"ABANDON"`, `"project":"other-project"`), "project!")
	if r.destroy(); !w.hasBucket("logs") || !w.server("GET", deploymentURL, "").IsNull() {
		t.Error("ABANDON must delete the deployment and keep its bucket")
	}

	w.writes()
	w.declare("deploymentmanager/v2:Deployment", "old").up(deployment("more"))
	if query := w.writes()[0].query; query.Has("createPolicy") {
		t.Errorf("v2 has no CREATE policy, yet got %v", query)
	}
}

func TestStaleFingerprintIsFetchedAgain(t *testing.T) {
	w := emulated(t)
	r := w.declare(deploymentType, "logs").up(deployment("first"))
	raced := false
	w.setTamper(func(c call, pass func(call) reply) reply {
		if c.verb == http.MethodPut && !raced {
			raced = true
			theirs := c
			theirs.body = tree(deployment("first", `"description":"theirs"`, `"fingerprint":`+c.body.Get("fingerprint").String())).Value()
			pass(theirs)
		}
		return pass(c)
	})
	w.writes()
	r.wantPlan(deployment("second"), "target.config.content")
	r.up(deployment("second"))
	if writes := w.writes(); len(writes) != 2 || w.hasBucket("first") || !w.hasBucket("second") {
		t.Errorf("sent %v", writes)
	}
	wantJSON(t, w.server("GET", deploymentURL, "").Get("description"), `"theirs"`)
}

func TestFailedDeploymentIsKeptAndRepaired(t *testing.T) {
	const buckets = "/storage.googleapis.com/storage/v1/b"
	w := emulated(t)
	w.server("POST", buckets+"?project="+project, `{"name":"taken"}`)
	r := w.declare(deploymentType, "logs")
	inputs := deployment("taken", `"credential":{"basicAuth":{"user":"admin","password":"canary-word"}}`)
	for range 2 {
		err := r.try(inputs)
		if r.refresh(); !isFailure(err) || r.state == nil || r.state.Problem == "" {
			t.Fatalf("got %v and %v", err, r.state)
		}
	}
	shown := must(json.Marshal([]string{r.state.Inputs.Value().String(), r.state.Outputs.Value().String(), r.state.Problem}))(t)
	if strings.Contains(string(shown), "canary") {
		t.Errorf("the credential is not secret in %s", shown)
	}
	w.pass(call{verb: "DELETE", path: buckets + "/taken"})
	if r.up(inputs); r.state.Problem != "" || !w.hasBucket("taken") {
		t.Fatalf("not repaired: %v", r.state)
	}
	if r.destroy(); w.hasBucket("taken") {
		t.Error("the bucket outlived its deployment")
	}
}
