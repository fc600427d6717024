package readiness

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/value"
)

func TestRules(t *testing.T) {
	custom := func(text string) Rule {
		rule, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		return rule
	}
	const two = "metadata: {generation: 2}, spec: {replicas: 2}, "
	for name, tc := range map[string]struct {
		rule           Rule
		object, reason string
		failed         bool
	}{
		"no status":  {Conventional, "", "", false},
		"unobserved": {Conventional, two + "status: {observedGeneration: 1}", "generation 2", false},
		"old condition": {Conventional, two + `status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}`,
			"earlier generation", false},
		"stalled": {Conventional, `status: {conditions: [{type: Stalled, status: "True", message: stuck}]}`, "stuck", true},
		"rolled out": {Deployment, two +
			"status: {observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 2}", "", false},
		"old replicas": {Deployment, two +
			"status: {observedGeneration: 2, replicas: 3, updatedReplicas: 2, availableReplicas: 2}", "1 old", false},
		"past its deadline": {Deployment, two + `status: {observedGeneration: 2, conditions: [{type: Progressing, status: "False"}]}`,
			"Progressing", true},
		"an earlier failure": {Deployment, two + `status: {observedGeneration: 1, conditions: [{type: Progressing, status: "False"}]}`,
			"generation 2", false},
		"partitioned": {StatefulSet, "spec: {replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}}, " +
			"status: {updatedReplicas: 1, readyReplicas: 2}", "", false},
		"daemons":      {DaemonSet, "status: {desiredNumberScheduled: 3, updatedNumberScheduled: 3, numberAvailable: 1}", "1 of 3", false},
		"failed job":   {Job, `status: {conditions: [{type: Failed, status: "True", reason: Backoff}]}`, "Backoff", true},
		"finished pod": {Pod, "status: {phase: Succeeded}", "", false},
		"custom, holds": {custom(`["condition=Synced=false", "jsonpath={.status.phase}=Up"]`),
			`status: {phase: Up, conditions: [{type: Synced, status: "False"}]}`, "", false},
		"filter, holds": {custom(`jsonpath={.pods[?(@.id==2)].phase}=Up`), "pods: [{id: 1, phase: Down}, {id: 2, phase: Up}]", "", false},
		"filter, not yet": {custom(`jsonpath={.pods[?(@.name=="a")].phase}=Up`),
			"pods: [{name: a, phase: Down}, {name: b, phase: Up}]", "does not hold", false},
		"filter, no list": {custom(`jsonpath={.pods[?(@.name=="a")]}`), "", "does not hold", false},
		"escaped dot":     {custom(`jsonpath={.labels.a\.b/c}=1`), "labels: {a.b/c: 1}", "", false},
		"custom, not yet": {custom("jsonpath={.status.phase}=Up"), "status: {phase: Down}", "does not hold", false},
	} {
		data, _ := yaml.YAMLToJSON([]byte("{" + tc.object + "}"))
		object, err := value.ParseJSON(data)
		got := tc.rule(object)
		if err != nil || got.Ready() != (tc.reason == "") || !strings.Contains(got.Reason, tc.reason) || got.Failed != tc.failed {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{"", "condition=", "jsonpath=.a", "jsonpath={.a}x", "jsonpath={.a[?(@.b}", "jsonpath={.}", `["soon"]`} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
