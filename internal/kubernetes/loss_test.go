package kubernetes_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	claims    = "/api/v1/namespaces/NS/persistentvolumeclaims"
	claimSpec = `spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`
)

func (r *resource) stored() provider.Stored { return provider.Stored{URN: r.urn, Object: *r.state} }

// loss asks in the current command, whose stack manages the given resources.
func (r *resource) loss(managed ...*resource) string {
	r.Helper()
	deletion, err := r.plan.Plan(r.Context(), provider.PlanRequest{URN: r.urn, Old: r.state, Managed: func(identity string) bool {
		return slices.ContainsFunc(managed, func(m *resource) bool { return m.state.Identity == identity })
	}})
	r.must(err)
	return deletion.Destroys
}

// wantLoss asks in a new command. It wants a text with the given part, or none if that is empty.
func (r *resource) wantLoss(part string, managed ...*resource) {
	r.Helper()
	r.configure(kubernetes.Options{SkipAwait: true})
	for _, m := range managed {
		r.plan.(provider.StateObserver).ObserveStored(m.stored())
	}
	if got := r.loss(managed...); !strings.Contains(got, strings.ReplaceAll(part, "NS", r.namespace)) || part == "" && got != "" {
		r.Fatalf("deleting %s destroys %q, want %q", r.urn.Label(), got, part)
	}
}

func ownedBy(owner value.Value) string {
	return fmt.Sprintf(`ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %s}]`,
		owner.Get("apiVersion"), owner.Get("kind"), owner.Get("metadata", "name"), owner.Get("metadata", "uid"))
}

func statefulSet(annotation, extra string) string {
	return `{metadata: {name: db, annotations: {` + annotation + `}}, spec: {` + extra + deploymentSpec("db", "image: a") +
		`, volumeClaimTemplates: [{metadata: {name: data}, ` + claimSpec + `}]}}`
}

func TestHoldsData(t *testing.T) {
	for token, want := range map[string]string{
		"core/v1:PersistentVolumeClaim": "yes", "core/v1:PersistentVolume": "yes", "core/v1:PersistentVolumeClaimPatch": "no",
		"core/v1:Secret": "no", "networking.k8s.io/v1:Ingress": "no", "apps/v1:StatefulSet": "if its claims go with it",
		"core/v1:Namespace": "if other people's objects are in it",
	} {
		api, r, err := catalog.Source().Resource("kubernetes:" + token)
		if err != nil {
			t.Fatal(err)
		}
		if got := kubernetes.HoldsData(api, r); got != want {
			t.Errorf("%s: got %q, want %q", token, got, want)
		}
	}
	for _, token := range catalog.Tokens() {
		if !strings.HasPrefix(token, "kubernetes:") {
			continue
		}
		if api, r, _ := catalog.Source().Resource(token); kubernetes.HoldsData(api, r) == "if it owns claims" {
			t.Errorf("%s is taken for a custom resource", token)
		}
	}
	for kube, want := range map[schema.Kube]string{
		{Group: "snapshot.storage.k8s.io", Kind: "VolumeSnapshot"}: "yes",
		{Group: "gateway.networking.k8s.io", Kind: "Gateway"}:      "if it owns claims",
	} {
		if got := kubernetes.HoldsData(nil, &schema.Resource{Kube: &kube}); got != want {
			t.Errorf("%s: got %q, want %q", kube.Kind, got, want)
		}
	}
}

func TestWhatHoldsDataByItself(t *testing.T) {
	w := newWorld(t)
	claim := w.resource("core/v1:PersistentVolumeClaim", "c").up(`{metadata: {name: c}, ` + claimSpec + `}`)
	claim.wantLoss(provider.OwnData)
	w.resource("core/v1:PersistentVolumeClaimPatch", "p").up(`metadata: {name: c, labels: {a: b}}`).wantLoss("")
	secret := w.resource("core/v1:Secret", "s").up(`stringData: {a: b}`)
	secret.wantLoss("")
	secret.up(`metadata: {annotations: {purlin/holdsData: "true"}}`).wantLoss(provider.OwnData)
}

func TestANamespaceHoldsOtherPeoplesObjects(t *testing.T) {
	w := newWorld(t)
	w.namespace += "-own"
	w.settings["namespace"] = value.String(w.namespace)
	w.configure(kubernetes.Options{SkipAwait: true})
	namespace := w.resource("core/v1:Namespace", "n").up(`metadata: {name: NS}`)
	ours := []*resource{
		w.resource("apps/v1:Deployment", "web").up(`spec: {` + deploymentSpec("web", "image: a") + `}`),
		w.resource("core/v1:Service", "web").up(`{metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}`),
	}
	w.do("POST", "/api/v1/namespaces/NS/events", `{metadata: {name: e}, involvedObject: {namespace: NS}}`)
	w.eventually(func() bool {
		return !w.get("/api/v1/namespaces/NS/pods").Get("items").IsZero() && !w.get("/api/v1/namespaces/NS/endpoints/web").IsNull()
	})
	namespace.wantLoss("", ours...)
	namespace.wantLoss(`objects that this stack does not manage: Deployment "NS/web-`, ours[1])

	w.answer(`GET .*/secrets$`, -1, http.StatusForbidden, "")
	namespace.wantLoss("cannot be seen (listing secrets", ours...)
	unavailable := func(group string) {
		w.intercept(func(rw http.ResponseWriter, r *http.Request, _ http.Handler) bool {
			switch r.URL.Path {
			case "/apis":
				fmt.Fprintf(rw, `{"groups": [{"name": %q, "versions": [{"groupVersion": "%[1]s/v1"}]}]}`, group)
			case "/apis/" + group + "/v1":
				rw.WriteHeader(http.StatusServiceUnavailable)
			default:
				return false
			}
			return true
		})
	}
	empty := w.resource("core/v1:Namespace", "empty").up(`metadata: {name: NS-empty}`)
	unavailable("metrics.k8s.io")
	empty.wantLoss("")
	unavailable("stores.test")
	empty.wantLoss("cannot be seen (listing the kinds of stores.test/v1")
	w.intercept(nil)

	ours = append(ours, w.resource("apps/v1:StatefulSet", "db").up(statefulSet("", "")))
	w.eventually(func() bool { return !w.get(claims + "/data-db-0").IsNull() })
	namespace.wantLoss(`1 object that this stack does not manage: PersistentVolumeClaim "NS/data-db-0"`, ours...)
	for i := range 3 {
		w.do("POST", configMaps, fmt.Sprintf(`metadata: {name: theirs-%d}`, i))
	}
	namespace.wantLoss(`4 objects that this stack does not manage: PersistentVolumeClaim "NS/data-db-0", ConfigMap "NS/theirs-0"`, ours...)

	w.settings["kubeconfig"] = value.Unknown()
	namespace.wantLoss("the cluster is not known yet")
	ours[0].wantLoss("")
}

func TestTheDeletionsOfOnePlanShareTheirLists(t *testing.T) {
	w := newWorld(t)
	var namespaces []*resource
	for i := range 20 {
		namespaces = append(namespaces, w.resource("core/v1:Namespace", "n").up(fmt.Sprintf(`metadata: {name: NS-%d}`, i)))
	}
	w.do("POST", "/api/v1/namespaces/NS-19/configmaps", `metadata: {name: theirs}`)
	var losses []string
	calls := w.calls(func() {
		for _, namespace := range namespaces {
			losses = append(losses, namespace.loss())
		}
	})
	lists := slices.DeleteFunc(calls, func(call string) bool { return !strings.Contains(call, "/configmaps?") })
	if len(lists) >= len(namespaces)/2 || !strings.Contains(losses[19], "theirs") {
		t.Errorf("the lists of ConfigMaps were %q, and the losses %q", lists, losses)
	}
}

func TestCustomResourcesAndTheirDefinition(t *testing.T) {
	w := newWorld(t)
	const gadgets = "/apis/NS.test/v1/namespaces/NS/gadgets"
	crd := w.resource(definitionType, "d").up(definitionOf("Gadget", "Namespaced", freeForm))
	w.eventually(func() bool { return !w.get("/apis/NS.test/v1").IsNull() })
	gadget := w.resource(w.namespace+".test/v1:Gadget", "g").up(`metadata: {name: g}`)
	child := w.do("POST", gadgets, `{apiVersion: NS.test/v1, kind: Gadget, `+
		`metadata: {name: child, `+ownedBy(gadget.state.Outputs.Value())+`}}`)
	gadget.wantLoss("")
	crd.wantLoss("", gadget)

	w.do("POST", claims, `{metadata: {name: deep, `+ownedBy(child)+`}, `+claimSpec+`}`)
	gadget.wantLoss(`1 claim that it owns: PersistentVolumeClaim "NS/deep"`)
	w.do("POST", gadgets, `{apiVersion: NS.test/v1, kind: Gadget, metadata: {name: theirs}}`)
	crd.wantLoss(`1 object that this stack does not manage: Gadget "NS/theirs"`, gadget)

	owned := w.resource("core/v1:ConfigMap", "c").up(`metadata: {` + ownedBy(gadget.state.Outputs.Value()) + `}`)
	w.answer(`GET .*/persistentvolumeclaims$`, -1, http.StatusForbidden, "")
	gadget.wantLoss("cannot be seen")
	owned.wantLoss("")

	nester := w.plan.(provider.Nester)
	if got := nester.Containers(owned.stored()); !slices.Contains(got, gadget.state.Identity) {
		t.Errorf("what holds an owned object: %q", got)
	}
	got := nester.Containers(gadget.stored())
	if len(got) != 2 || got[0] != crd.state.Identity || !strings.HasSuffix(got[1], "/Namespace/"+w.namespace) {
		t.Errorf("what holds a custom resource: %q", got)
	}
}

func TestAStatefulSetWhoseClaimsGoWithIt(t *testing.T) {
	w := newWorld(t)
	w.configure(kubernetes.Options{SkipAwait: true})
	const policy = `persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Delete}, `
	r := w.resource("apps/v1:StatefulSet", "db").up(statefulSet("", "replicas: 3, "))
	r.wantLoss("")
	destroys := func(inputs string) string {
		step := r.diff(inputs)
		diff, err := w.planOf(step.with(provider.ChangesOnly))
		w.must(err)
		return diff.Destroys
	}
	if got := destroys(statefulSet("", "replicas: 1, ")); got != "" {
		t.Errorf("scaling down with retained claims destroys %q", got)
	}
	r.up(statefulSet("", policy+"replicas: 3, ")).wantLoss("whenDeleted: Delete")
	for extra, want := range map[string]string{
		policy + "replicas: 4, ": "",
		policy + "replicas: 2, ": "1 of its 3 Pods",
		policy:                   "", // dropped replicas keep their value
		policy + "replicas: 3, ordinals: {start: 1}, ": "1 of its 3 Pods",
		policy + "replicas: {$unknown: true}, ":        "any Pods",
		"replicas: 1, ":                                "",
	} {
		if got := destroys(statefulSet("", extra)); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: it destroys %q, want %q", extra, got, want)
		}
	}
	preview, err := w.resource("apps/v1:StatefulSetPatch", "down").preview(`{metadata: {name: db, ` + force + `}, spec: {replicas: 0}}`)
	w.must(err)
	if !strings.Contains(preview.Destroys, "3 of its 3 Pods") {
		t.Errorf("a new patch that scales down destroys %q", preview.Destroys)
	}
	patch := w.resource("apps/v1:StatefulSetPatch", "p").up(`{metadata: {name: db, ` + force + `}, spec: {replicas: 5}}`)
	patch.wantLoss("2 of its 5 Pods")
	w.must(patch.destroy())
	w.do("PATCH", "/apis/apps/v1/namespaces/NS/statefulsets/db/scale?fieldManager=scaler", `spec: {replicas: 4}`)
	if got := destroys(statefulSet("", policy)); got != "" {
		t.Errorf("leaving the replicas to an autoscaler destroys %q", got)
	}
	r.up(statefulSet("pulumi.com/deletionPropagationPolicy: orphan", policy+"replicas: 3, ")).wantLoss("")
}
