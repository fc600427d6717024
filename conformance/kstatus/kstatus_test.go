// Package kstatus_test holds Purlin's readiness rules against those of kstatus,
// which Flux and kpt use. Purlin has its own because kstatus would link the typed
// Kubernetes API into every command. The two agree except where differences says.
package kstatus_test

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/value"
)

type verdict string

const (
	ready   verdict = "ready"
	waiting verdict = "waiting"
	failed  verdict = "failed"
)

// differences lists, by kind and sample, every deliberate disagreement.
func differences() map[string]difference {
	return map[string]difference{
		"Deployment paused":               {waiting, "a paused rollout never ends"},
		"Deployment cannot make replicas": {waiting, "the controller has said that it is not progressing"},
		"StatefulSet on delete, unready":  {ready, "its Pods should run, whoever replaces them"},
		"DaemonSet on delete, old":        {waiting, "its Pods are never replaced unasked"},
		"ReplicationController starting":  {ready, "it is judged as a ReplicaSet is"},
		"Job running":                     {ready, "what depends on a Job needs its work done"},
		"Job suspended":                   {waiting, "a suspended Job never ends"},
		"Pod failed":                      {ready, "a failure must stop what depends on it"},
		"Pod crashing":                    {failed, "it often recovers once what it needs is up"},
		"Pod unschedulable":               {failed, "an autoscaler may be adding a node"},
		"Service without an address":      {ready, "programs use the load balancer's address"},
		"PersistentVolumeClaim pending":   {waiting, "it may bind only when a Pod that depends on it runs"},
		"Node not ready":                  {waiting, "only its kubelet can change that"},
		"Gadget ready a generation ago":   {ready, "the condition is about another spec"},
		"Gadget stalled a generation ago": {failed, "the condition is about another spec"},
		"Gadget being deleted":            {waiting, "it will never be ready"},
	}
}

type difference struct {
	kstatus verdict
	why     string
}

func TestReadinessAgreesWithKstatus(t *testing.T) {
	listed := differences()
	for typeName, all := range samples() {
		apiVersion, kind, _ := strings.Cut(typeName, " ")
		for _, s := range all {
			name := kind + " " + s.name
			object := s.object(t, apiVersion, kind)
			want := s.want
			if d, ok := listed[name]; ok {
				if want = d.kstatus; want == s.want {
					t.Errorf("%s is listed as a difference (%s), and is none", name, d.why)
				}
				delete(listed, name)
			}
			if got := ours(t, object); got != s.want {
				t.Errorf("%s: Purlin says %s, want %s", name, got, s.want)
			}
			if got := theirs(t, object); got != want {
				t.Errorf("%s: kstatus says %s, want %s", name, got, want)
			}
		}
	}
	for name := range listed {
		t.Errorf("no sample shows the difference %q", name)
	}
}

func (s sample) object(t *testing.T, apiVersion, kind string) []byte {
	data, err := yaml.YAMLToJSON(fmt.Appendf(nil,
		`{apiVersion: %s, kind: %s, spec: {%s}, status: {%s}, metadata: {name: s, generation: 2, creationTimestamp: "2020-01-01T00:00:00Z", %s}}`,
		apiVersion, kind, s.spec, s.status, s.metadata))
	if err != nil {
		t.Fatalf("%s %s: %v", kind, s.name, err)
	}
	return data
}

func ours(t *testing.T, data []byte) verdict {
	object, err := value.ParseJSON(data)
	if err != nil {
		t.Fatal(err)
	}
	switch v := kubernetes.Readiness(object.Get("apiVersion").Text(), object.Get("kind").Text())(object); {
	case v.Ready():
		return ready
	case v.Failed:
		return failed
	}
	return waiting
}

func theirs(t *testing.T, data []byte) verdict {
	var object unstructured.Unstructured
	if err := object.UnmarshalJSON(data); err != nil {
		t.Fatal(err)
	}
	result, err := status.Compute(&object)
	if err != nil {
		t.Fatal(err)
	}
	switch result.Status {
	case status.CurrentStatus:
		return ready
	case status.FailedStatus:
		return failed
	default:
		return waiting
	}
}
